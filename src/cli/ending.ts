// How `run` and `resume` end: what `--apply` and `--branch` ask for, the result, and what the user can do next.
import { continueInBackground } from '../app/background';
import type { Team } from '../engine/team';
import { oneLine } from '../presentation/plain';
import { openQuestions, standingOf } from '../presentation/standing';
import { changedFiles } from '../presentation/team-summary';
import { attemptsOf } from '../team/attempts/state';
import { canBeTaken } from '../team/attempts/take';
import { MODEL_HOST, OUTSIDE } from '../team/model/names';
import { isGone } from '../team/model/state';
import { paragraphs } from '../team/model/text';
import { attend } from './attend';
import { applyTeam, branchTeam } from './commands/change';
import { reportError } from './errors';
import { EXIT, type ExitCode } from './exit-codes';
import { quoted } from './output';
import { commandFor, type Session } from './session';
import { exitCodeOf } from './standing';
import { filesText, headline, questionText, summaryJson, verdictText } from './summary';

/** Advice on how to answer a question without a terminal, keyed by the first word of the question's kind. */
const WITHOUT_TERMINAL: Partial<Record<string, string>> = {
  recipe: 'You can also give the commands with --setup and --check.',
  'check-problem':
    'You can also give other commands with --setup and --check. To allow something that the sandbox blocked, add it to muster.sandbox.',
  approval: 'To let a command run without asking, add it to muster.allowedCommands.',
  paused: 'If you fix the cause first, it resumes without asking. To switch to another model, add --model.',
  budget: 'You can also raise the budget in your settings and add --use-my-settings.',
  question: 'You can also add your answer to the end of that command.',
  held: 'You can also add a message for the paused member to the end of that command.',
  stalled: 'You can also add a message for the lead to the end of that command.',
  'check-failed': 'You can also add a message for the lead to the end of that command.',
  'invalid-setting': 'If you fix the setting first, it resumes without asking.',
  settings: 'Muster does not ask about a setting that has the same value in your own settings file.',
};

export function nextSteps(session: Session, team: Team): string {
  const { state, restriction } = team;
  const command = (name: string): string => `"${commandFor(session, team, name)}"`;
  const [question] = openQuestions(team);
  const standing = standingOf(team);
  const hasAgents = state.roster.some((one) => !isGone(one) && ![MODEL_HOST, OUTSIDE].includes(one.profile.host));
  const steps = [
    question && `To answer and continue, run ${command('resume')} in a terminal.`,
    question && WITHOUT_TERMINAL[question.kind.split(' ')[0] ?? ''],
    standing === 'paused' && `Nothing is lost. To continue, run ${command('resume')}.`,
    standing === 'running' && restriction && `${command('log --follow')} follows it.`,
    !question &&
      Boolean(state.result?.files) &&
      (state.result?.branches.some(({ tip }) => tip === state.result?.tip)
        ? `${command('diff')} shows the change, and ${command('apply')} writes it into your files.`
        : `${command('diff')} shows the change, ${command('apply')} writes it into your files, and ${command('branch')} puts it on a branch.`),
    attemptsOf(state).some((attempt) => canBeTaken(state, attempt)) &&
      `${command('diff --attempt <n>')} shows the change of another attempt, and ${command('take <n>')} takes it.`,
    hasAgents && standing !== 'running' && `Its agent CLIs stay open until you run ${command('stop')}.`,
  ];
  return steps.filter(Boolean).join('\n');
}

/** Gives the code to exit with, and the branch if one was made. */
async function deliverChange(session: Session, team: Team): Promise<{ exitCode: ExitCode; branch?: string }> {
  const { options, output } = session;
  const exitCode = exitCodeOf(team);
  const hasChange = Boolean(team.state.result?.files);
  const isDone = exitCode === EXIT.passed || exitCode === EXIT.unchecked;
  let branch: string | undefined;
  try {
    if (options.branch !== undefined && hasChange && isDone) branch = await branchTeam(session, team, options.branch);
    if (options.apply && hasChange && exitCode === EXIT.passed) await applyTeam(session, team);
    else if (options.apply && hasChange)
      output.warn(
        'The change was not applied. --apply writes only a finished change that passed its check, was not flagged and has no blocking finding.',
      );
    return { exitCode, branch };
  } catch (error) {
    return { exitCode: reportError(output, error), branch };
  }
}

export async function printResult(session: Session, team: Team, more: object = {}): Promise<void> {
  const files = await changedFiles(team);
  const report = team.state.goals.at(-1)?.report;
  const text = paragraphs(
    report !== undefined && `Report:\n${quoted(report)}`,
    headline(team),
    filesText(team, files),
    verdictText(team),
    ...openQuestions(team).map(questionText),
    nextSteps(session, team),
  );
  session.output.print({ json: { type: 'result', ...summaryJson(team, files), ...more }, text: `\n${text}` });
}

/**
 * Programs read the last line of JSON as the result, so the result is printed even if the team is taken over or its
 * journal fails.
 */
export async function attendAndFinish(session: Session, team: Team): Promise<ExitCode> {
  try {
    await attend(session, team);
  } catch (error) {
    const exitCode = reportError(session.output, error);
    if (session.output.isJson) await printResult(session, team, { exitCode });
    return exitCode;
  }
  const delivered = await deliverChange(session, team);
  await printResult(session, team, delivered);
  return delivered.exitCode;
}

/** Hands the team to a background process. The team must be paused, with no work started in this process. */
export async function detach(session: Session, team: Team): Promise<ExitCode> {
  const { pid, log } = await continueInBackground(session.muster, team, { now: true });
  const follow = commandFor(session, team, 'log --follow');
  const text = `${oneLine(team.state.name)} (${team.id}) goes on in the background, as process ${pid}. "${follow}" follows it.`;
  const summary = { ...summaryJson(team, []), status: 'running' };
  session.output.print({ json: { type: 'result', ...summary, pid, log, exitCode: EXIT.passed }, text });
  return EXIT.passed;
}
