// All that waits for the user, derived from the state so that it can never be out of date.
import type { Pause } from './model/events';
import type { CheckProblem, ProjectCommands, Verdict } from './merging/events';
import { isBusy } from './merging/state';
import { openProblem } from './merging/trial';
import { LEAD } from './model/names';
import { inboxOf, isHosted, openGoal, type Approval, type Member, type Message, type TeamState } from './model/state';

export type PendingUserAction =
  | { kind: 'paused'; pause: Pause }
  | { kind: 'approval'; approval: Approval }
  | { kind: 'question'; message: Message }
  | { kind: 'held'; member: string; reason: string }
  | { kind: 'project-commands'; commands: ProjectCommands }
  | { kind: 'check-problem'; problem: CheckProblem }
  | { kind: 'check-failed'; verdict: Verdict }
  | { kind: 'lead-failed'; error: string }
  | { kind: 'lead-mail'; count: number }
  | { kind: 'stalled'; openTasks: number };

/** The limit for each member. Its later questions appear as these are answered. */
const QUESTIONS_AT_ONCE = 20;

export function pendingUserActions(state: TeamState): PendingUserAction[] {
  const lead = state.members.get(LEAD);
  if (!lead || state.archived) return [];
  return [...pendingOnWork(state, lead), ...pendingOnCheck(state)];
}

/** These are raised before any member depends on them, so they are never the reason why a team is idle. */
function pendingOnCheck(state: TeamState): PendingUserAction[] {
  if (state.offeredCommands) return [{ kind: 'project-commands', commands: state.offeredCommands }];
  const problem = openProblem(state);
  return problem ? [{ kind: 'check-problem', problem }] : [];
}

function pendingOnWork(state: TeamState, lead: Member): PendingUserAction[] {
  const needs: PendingUserAction[] = [];
  if (state.pause) needs.push({ kind: 'paused', pause: state.pause });
  for (const approval of state.approvals.values()) {
    // If the lead ends its turn without answering a plan, the user is asked instead.
    if (!approval.isForLead || !state.working.has(lead)) needs.push({ kind: 'approval', approval });
  }
  for (const { name, hold } of state.working) {
    if (hold !== undefined) needs.push({ kind: 'held', member: name, reason: hold });
  }
  for (const asked of state.questions.values()) {
    for (const message of asked.slice(0, QUESTIONS_AT_ONCE)) needs.push({ kind: 'question', message });
  }
  if (lead.error !== undefined) needs.push({ kind: 'lead-failed', error: lead.error });
  if (needs.length > 0 || isBusy(state)) return needs;

  const { verdict } = state.finalCheck;
  if (verdict?.outcome === 'failed' && state.openTasks.size === 0) return [{ kind: 'check-failed', verdict }];
  const count = inboxOf(state, LEAD).queued.size;
  if (!isHosted(lead) && count > 0) return [{ kind: 'lead-mail', count }];
  if (openGoal(state) || state.openTasks.size > 0) return [{ kind: 'stalled', openTasks: state.openTasks.size }];
  return [];
}
