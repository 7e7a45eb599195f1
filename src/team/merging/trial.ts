// The trial runs the setup and the check on the team's base. If it fails, the user gets one question about that.
import type { Change } from '../model/change';
import { Refusal } from '../model/refusal';
import { openGoal, type TeamState } from '../model/state';
import type { CheckProblem, ProjectCommands } from './events';
import { isBusy } from './state';

const hasWorkAhead = (state: TeamState): boolean =>
  openGoal(state) !== undefined || state.openTasks.size > 0 || isBusy(state);

export const isTrialDue = (state: TeamState): boolean =>
  state.trial.isDue === true && state.isolation === 'worktree' && hasWorkAhead(state);

/** The problem that the user has to answer. It no longer matters once the team has nothing left to merge. */
export const openProblem = (state: TeamState): CheckProblem | undefined =>
  state.trial.isWaived || !hasWorkAhead(state) ? undefined : state.trial.problem;

/** Whether the user has a question to answer before work that does not pass can be judged. */
export function holdsUpQueue(state: TeamState): boolean {
  const problem = openProblem(state);
  return state.offeredCommands !== undefined || (problem !== undefined && !problem.failingTests);
}

/**
 * The problem despite which the user lets failing work merge. Choosing to go on with named failing tests is not such a
 * waiver, because new failures can still be detected.
 */
export const waivedProblem = ({ trial }: TeamState): CheckProblem | undefined =>
  trial.isWaived && !trial.problem?.failingTests ? trial.problem : undefined;

export function isWaived(state: TeamState, { step, cause, command }: CheckProblem): boolean {
  const waived = waivedProblem(state);
  return waived?.step === step && waived.cause === cause && waived.command === command;
}

export const namesNothing = ({ setup, check, copyFiles }: ProjectCommands): boolean =>
  !setup && !check && copyFiles.length === 0;

/** Call this when the user has decided about the sandbox. It withdraws a question that was only about the sandbox. */
export function withdrawSandboxOffer(change: Change): void {
  const { offeredCommands } = change.state;
  if (offeredCommands && namesNothing(offeredCommands)) change.emit({ type: 'recipe-answered' });
}

type Blocked = NonNullable<CheckProblem['blocked']>[number];

type Allowable = Blocked & { kind: Exclude<Blocked['kind'], 'socket'> };

export const isToken = ({ kind }: Blocked): boolean => kind === 'read' || kind === 'variables';

/**
 * The blocked items that the user is offered to allow. A socket is never offered. A token is not offered for the check,
 * which runs only the team's code.
 */
export const allowable = ({ step, blocked = [] }: CheckProblem): Allowable[] =>
  blocked.flatMap(({ kind, target }) =>
    kind === 'socket' || (step === 'check' && isToken({ kind, target })) ? [] : [{ kind, target }],
  );

const keyOf = ({ setup, check, copyFiles }: ProjectCommands): string => JSON.stringify([setup, check, copyFiles]);

/**
 * Requests a new trial if the commands have changed. A trial's result, and the user's answer to it, apply only to the
 * commands that were tried.
 */
export function takeCommands(change: Change, commands: ProjectCommands): void {
  const { offeredCommands, trial } = change.state;
  const areNew = trial.commands
    ? keyOf(trial.commands) !== keyOf(commands)
    : !trial.isDue && hasWorkAhead(change.state);
  if (offeredCommands) change.emit({ type: 'recipe-answered' });
  else if (areNew) change.emit({ type: 'trial-requested' });
}

/** A member's own edits can make its setup fail, so the user hears only if the setup fails on the base too. */
export function doubtSetup(change: Change): void {
  const { isDue, problem } = change.state.trial;
  if (!isDue && !problem) change.emit({ type: 'trial-requested' });
}

export function requireProblem({ trial }: TeamState): CheckProblem {
  if (!trial.problem) throw new Refusal('NOT_FOUND', 'Muster knows of no problem with the setup or the check.');
  return trial.problem;
}

/** No tool leads here: only the user's own action in the editor does. */
export function answerProblem(change: Change, answer: 'retry' | 'go-on'): void {
  requireProblem(change.state);
  change.emit({ type: answer === 'retry' ? 'trial-requested' : 'check-problem-waived' });
}
