// `muster status`, `list` and `log`. They only read, and never take a team over.
import { setTimeout as delay } from 'node:timers/promises';
import { historyOf } from '../../app/history';
import { explain } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { attemptCells, verdictLines } from '../../presentation/attempts';
import { oneLine } from '../../presentation/plain';
import { retriesOf } from '../../presentation/questions';
import { checkStanding, verdictText as taskVerdict } from '../../presentation/results';
import { missingSandbox, sandboxStanding } from '../../presentation/sandboxing';
import { spendText } from '../../presentation/spending';
import { boardOf, modelText, ownerText, progressOf, statusText, taskStanding } from '../../presentation/summaries';
import { openQuestions, standingOf } from '../../presentation/standing';
import { changedFiles } from '../../presentation/team-summary';
import { attemptsOf } from '../../team/attempts/state';
import { isBusy } from '../../team/merging/state';
import { isActive, type TeamState } from '../../team/model/state';
import { paragraphs } from '../../team/model/text';
import { taskView } from '../../team/model/views';
import { nextSteps, printResult } from '../ending';
import { EXIT, type ExitCode } from '../exit-codes';
import { columns } from '../output';
import { progressItems } from '../progress';
import { allTeams, chosenTeam, commandFor, type Session } from '../session';
import { exitCodeOf } from '../standing';
import { filesText, headline, questionText, summaryJson, verdictText } from '../summary';
import { inCommandTerms } from '../terms';

const FOLLOW_MS = 250;

const table = (head: string[], rows: string[][]): string | undefined =>
  rows.length > 0 ? columns([head, ...rows.map((row) => row.map((cell) => oneLine(cell, 60)))]) : undefined;

const attemptsText = (state: TeamState): string =>
  paragraphs(
    table(
      ['ATTEMPT', 'RUNS ON', 'STATUS', 'USED'],
      attemptsOf(state).map((attempt) => attemptCells(state, attempt)),
    ),
    verdictLines(state)
      .map((line) => oneLine(line, 1000))
      .join('\n'),
  );

export async function status(session: Session): Promise<undefined> {
  const team = await chosenTeam(session);
  const { state, restriction } = team;
  const files = await changedFiles(team);
  const isRunning = standingOf(team) === 'running' || restriction?.kind === 'elsewhere';
  const memberRows = state.roster.map((member) => {
    const view = team.viewOf(member);
    const doing = view.status === 'working' && !isRunning ? 'paused' : statusText(view);
    const standing = [doing, sandboxStanding(team, member)?.label].filter(Boolean).join(', ');
    return [view.name, standing, view.task ?? '', modelText(view), spendText(member.spend)];
  });
  const taskRows = boardOf(state).map((task) => [
    task.id,
    task.subject,
    ownerText(task),
    [taskStanding(state, task), taskVerdict(task)].filter(Boolean).join(', '),
  ]);
  const goal = state.goals.at(-1)?.text;
  const retries = retriesOf(team);
  const noSandbox = missingSandbox(team);
  const text = paragraphs(
    headline(team),
    goal !== undefined && `Goal: ${oneLine(goal, 300)}`,
    restriction?.kind === 'elsewhere' && inCommandTerms(explain(restriction)),
    table(['MEMBER', 'STATUS', 'TASK', 'MODEL', 'USED'], memberRows),
    noSandbox !== undefined && `There is no sandbox. ${inCommandTerms(oneLine(noSandbox, 2000))}`,
    table(['TASK', 'SUBJECT', 'OWNER', 'STATUS'], taskRows),
    attemptsText(state),
    filesText(team, files),
    verdictText(team),
    ...[...openQuestions(team), ...retries].map(questionText),
    retries.length > 0 && `"${commandFor(session, team, 'resume')}" takes the team over, and tries at once.`,
    nextSteps(session, team),
  );
  const members = state.roster.map((member) => ({
    ...team.viewOf(member),
    sandboxed: sandboxStanding(team, member)?.isSandboxed,
  }));
  const tasks = boardOf(state).map((task) => taskView(state, task));
  const json = { type: 'status', ...summaryJson(team, files), goal, members, tasks };
  session.output.print({ json: { ...json, retries: retries.map(({ sentence }) => sentence) }, text });
}

export async function list(session: Session): Promise<undefined> {
  const { output } = session;
  const teams = await allTeams(session);
  const rows = teams.map((team) => {
    const { id, state } = team;
    const { completed, total } = progressOf(state);
    const outcome = state.finalCheck.verdict?.outcome ?? null;
    const { name, createdAt, goals } = state;
    const started = new Date(createdAt).toISOString();
    const json = { type: 'team', team: id, name, status: standingOf(team), outcome, started, goal: goals.at(-1)?.text };
    output.print({ json: { ...json, tasks: { completed, total } }, text: '' });
    return [id, name, json.status, `${completed} of ${total}`, checkStanding(state) ?? ''];
  });
  if (output.isJson) return;
  const text = table(['ID', 'NAME', 'STATUS', 'TASKS', 'CHANGE'], rows);
  output.print({
    json: { type: 'teams' },
    text: text ?? 'This folder has no team yet. Start one with "muster run <goal>".',
  });
}

/** Following stops at a question that only the user can answer, so that a script never waits for ever. */
const isAtWork = (team: Team): boolean =>
  team.restriction?.kind === 'elsewhere' &&
  isActive(team.state) &&
  isBusy(team.state) &&
  standingOf(team) === 'running';

export async function log(session: Session): Promise<ExitCode> {
  const { muster, options, output } = session;
  const { id } = await chosenTeam(session);
  const readOn = historyOf(await muster.open(), id, (state, commit) => {
    for (const item of progressItems(state, commit, { isWhole: true })) output.print(item);
  });
  await readOn();
  if (!options.follow) return EXIT.passed;
  for (;;) {
    const team = await muster.team(id);
    const isOver = !isAtWork(team);
    await readOn();
    if (isOver) {
      await printResult(session, team, { exitCode: exitCodeOf(team) });
      return exitCodeOf(team);
    }
    await delay(FOLLOW_MS);
  }
}
