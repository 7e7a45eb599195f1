// Whether the sandbox that the user has chosen holds for a team or a member.
import { holderOf } from '../merging/state';
import type { Change } from '../model/change';
import { nameKey } from '../model/names';
import { isHosted, type Member, type TeamState } from '../model/state';

/** Why there is no sandbox for the team's commands, or for this member's, in whole sentences. */
export function whyNoSandbox(state: TeamState, member?: Member): string | undefined {
  if (state.isolation === 'shared') return 'The team works in your own folder, which no sandbox could protect.';
  const holder = member && state.members.get(nameKey(holderOf(state, member.name)));
  if (holder && !isHosted(holder)) return 'It works in your own folder, beside a lead from outside Muster.';
  return state.sandboxProblem;
}

/** Records what is wrong with this machine's sandbox, or that nothing is any longer. */
export function noteSandboxProblem(change: Change, problem: string | undefined): void {
  if (problem !== change.state.sandboxProblem) change.emit({ type: 'sandbox-tried', problem });
}
