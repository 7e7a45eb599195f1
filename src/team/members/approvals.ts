// Requests that wait for a yes or a no: commands, edits, hosts and plans.
import type { Change } from '../model/change';
import type { ApprovalRequest } from '../model/events';
import { post } from '../mail/mailbox';
import { MUSTER } from '../model/names';
import { planEvaluated } from '../mail/notices';
import { Refusal } from '../model/refusal';
import type { Approval, TeamState } from '../model/state';

export function requestApproval(change: Change, request: Omit<ApprovalRequest, 'id'>): void {
  const id = `approval-${change.state.approvalCount + 1}`;
  change.emit({ type: 'approval-requested', approval: { id, ...request } });
}

/** The approvals among `ids` that are still open. Refuses if there are none. */
export function findApprovals(state: TeamState, ids: string[]): [Approval, ...Approval[]] {
  const [first, ...rest] = [...new Set(ids)].flatMap((id) => state.approvals.get(id) ?? []);
  if (first) return [first, ...rest];
  throw new Refusal('NOT_FOUND', 'That request is no longer open. It was answered, or the member no longer needs it.');
}

export const findApproval = (state: TeamState, id: string): Approval => findApprovals(state, [id])[0];

/** Call this only for the user's own answer, or for the lead's answer on a plan that the lead may approve. */
export function answerApproval(change: Change, id: string, allowed: boolean, reason?: string): void {
  const { kind, member } = findApproval(change.state, id);
  change.emit({ type: 'approval-answered', id, allowed, reason });
  if (kind !== 'plan') return;
  const content = planEvaluated(change.by, allowed, reason);
  post(change, { from: MUSTER, to: member, delivery: 'wakeup', content, instruction: true });
}
