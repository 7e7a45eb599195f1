// Attends to a team that this process runs: shows its progress and asks its questions until the command has to end.
import { setTimeout as delay } from 'node:timers/promises';
import { pauseTeam } from '../app/user-actions/teams';
import type { Team } from '../engine/team';
import type { Question } from '../presentation/questions';
import { openQuestions } from '../presentation/standing';
import { isBusy } from '../team/merging/state';
import { memberOf } from '../team/model/state';
import { Refusal } from '../team/model/refusal';
import { ask } from './answers';
import { UsageError } from './exit-codes';
import { progressItems } from './progress';
import { Dismissed, hasTerminal } from './prompts';
import type { Session } from './session';
import { questionText } from './summary';
import { inCommandTerms } from './terms';
import { settleHosts } from './unattended-hosts';

/** Dialogs and the merge queue change without a journal commit, so the team is polled at this interval. */
const LOOK_MS = 50;
/** An agent that is slow to start looks as if it were showing a dialog, so it is given this long. */
const DIALOG_PATIENCE_MS = 30_000;
/** Without a terminal, the command waits for a provider's limit to reset if that happens within this time. */
const RESET_PATIENCE_MS = 86_400_000;
const WIND_DOWN_MS = 10_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await delay(LOOK_MS);
}

/**
 * Whether the team would wait for ever without an answer. A check that already failed at the start blocks only the work
 * that does not fix it.
 */
function blocks(team: Team, { kind, from = '' }: Question): boolean {
  const { state, integration, env } = team;
  if (kind === 'dialog') return env.now() - team.sinceOf(memberOf(state, from)) > DIALOG_PATIENCE_MS;
  if (kind.startsWith('approval host')) return false;
  if (kind.startsWith('paused')) return (state.pause?.resumeAt ?? Infinity) - env.now() > RESET_PATIENCE_MS;
  if (!kind.startsWith('check-problem')) return true;
  return state.working.size === 0 && integration.isQueueStuck;
}

/** Gives false if the user has left the question for later. */
async function putToUser(session: Session, team: Team, question: Question, interrupted: AbortSignal): Promise<boolean> {
  const over = new AbortController();
  const isOver = (): boolean =>
    over.signal.aborted || team.closed.aborted || !openQuestions(team).some(({ key }) => key === question.key);
  void until(isOver).then(() => over.abort());
  try {
    const signal = AbortSignal.any([over.signal, interrupted]);
    await session.output.holdDuring(() => ask({ session, team, question, signal }));
    return true;
  } catch (error) {
    if (error instanceof Dismissed) return over.signal.aborted;
    if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
    session.output.warn(inCommandTerms(error.message));
    return true;
  } finally {
    over.abort();
  }
}

async function answerUntilAtRest(session: Session, team: Team, interrupted: AbortSignal): Promise<void> {
  const toldOf = new Set<string>();
  while (!interrupted.aborted && !team.closed.aborted) {
    await settleHosts(session, team);
    const questions = openQuestions(team);
    for (const dialog of questions.filter(({ kind, sentence }) => kind === 'dialog' && !toldOf.has(sentence))) {
      toldOf.add(dialog.sentence);
      session.output.warn(`${questionText(dialog)} Answer it in the agent's own terminal.`);
    }
    const next = questions.find((question) => (hasTerminal() ? question.kind !== 'dialog' : blocks(team, question)));
    if (next) {
      if (!hasTerminal() || !(await putToUser(session, team, next, interrupted))) return;
    } else if (!isBusy(team.state)) return;
    else await delay(LOOK_MS);
  }
}

/**
 * Commands that have started get time to finish, because they are never rerun. Model requests need none, because they
 * are sent again.
 */
async function windDown({ output }: Session, team: Team, isStopped: boolean, hurried: () => boolean): Promise<void> {
  const { state } = team;
  // A pause that would end by itself stays as it is, unless a signal has stopped the command.
  if (isBusy(state) && !team.whyReadOnly && (isStopped || !state.pause)) await pauseTeam(team);
  const hasBegun = (): boolean => [...state.working].some(({ openCalls }) => openCalls.some(({ started }) => started));
  const deadline = Date.now() + WIND_DOWN_MS;
  if (hasBegun()) output.notice('Waiting a moment for the commands that have begun. Ctrl+C ends them now.');
  await until(() => !hasBegun() || hurried() || team.closed.aborted || Date.now() > deadline);
  const hooks = { areFinished: false };
  void team.integration.hooksFinished().finally(() => (hooks.areFinished = true));
  await until(() => hooks.areFinished || hurried());
}

/** Returns when the team is at rest, or is paused because it needs an answer or a signal has come. */
export async function attend(session: Session, team: Team): Promise<void> {
  let interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    await answerUntilAtRest(session, team, interruption.signal);
    const isStopped = interruption.signal.aborted;
    interruption = new AbortController();
    if (team.restriction?.kind === 'elsewhere')
      throw new Refusal('READ_ONLY', 'Another process has taken the team over. "muster status" shows where it stands.');
    // If the lead has shut the team down, wait until its work is saved, so that the branches can be reported.
    if (team.state.archived) await team.integration.cleared;
    team.closed.throwIfAborted();
    await windDown(session, team, isStopped, () => interruption.signal.aborted);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/**
 * Answers requests for network hosts while `work`, a setup or a check, runs on an idle team. Otherwise it would wait
 * for ever.
 */
export async function attendToHosts<T>(session: Session, team: Team, work: Promise<T>): Promise<T> {
  const over = new AbortController();
  const settled = work.finally(() => over.abort());
  const answer = async (): Promise<void> => {
    while (!over.signal.aborted) {
      await settleHosts(session, team);
      const asked = hasTerminal() && openQuestions(team).find(({ kind }) => kind.startsWith('approval host'));
      if (!asked) await delay(LOOK_MS);
      else if (!(await putToUser(session, team, asked, over.signal))) throw new Dismissed('Nothing was changed.');
    }
  };
  return (await Promise.all([settled, answer()]))[0];
}

export function showProgress({ muster, options, output }: Session): void {
  muster.onChange(({ team, events = [] }) => {
    if (team.restriction || options.detach) return;
    for (const item of progressItems(team.state, { at: Date.now(), events })) output.progress(item);
  });
}
