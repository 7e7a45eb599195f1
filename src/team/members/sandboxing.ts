// Tracks whether a team or a member actually gets the sandbox that the user has chosen.
import { notify } from '../mail/mailbox';
import { holderOf } from '../merging/state';
import type { Change } from '../model/change';
import { nameKey, USER } from '../model/names';
import { isHosted, type Member, type TeamState } from '../model/state';

export const IN_USERS_FOLDER = 'The team works in your own folder, and the sandbox needs a worktree.';

/** Why there is no sandbox for the team's commands, or for this member's, in whole sentences. */
export function whyNoSandbox(state: TeamState, member?: Member): string | undefined {
  if (state.isolation === 'shared') return IN_USERS_FOLDER;
  const holder = member && state.members.get(nameKey(holderOf(state, member.name)));
  if (holder && !isHosted(holder)) return 'It works in your own folder, beside a lead from outside Muster.';
  return state.sandboxProblem;
}

export const isNoted = (state: TeamState, problem: string | undefined): boolean =>
  state.isSandboxTried === true && problem === state.sandboxProblem;

/** Records why the team cannot have the sandbox, or that it can. The user is told of each problem once. */
export function noteSandboxProblem(change: Change, problem: string | undefined): void {
  if (isNoted(change.state, problem)) return;
  change.emit({ type: 'sandbox-tried', problem });
  if (problem === undefined) return;
  const effect =
    "There is no sandbox, so members' commands need your approval, and the setup and the check run with your rights.";
  notify(change, USER, 'quiet', `${effect} ${problem}`);
}
