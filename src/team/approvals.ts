import type { Change } from './change';
import type { ApprovalRequest } from './events';
import { Refusal } from './refusal';

export function requestApproval(change: Change, request: Omit<ApprovalRequest, 'id'>): void {
  const id = `approval-${change.state.approvalCount + 1}`;
  change.emit({ type: 'approval-requested', approval: { id, ...request } });
}

/** No tool leads here: only the user's own action in the editor does. */
export function answerApproval(change: Change, id: string, allowed: boolean, reason?: string): void {
  if (!change.state.approvals.has(id)) {
    throw new Refusal('NOT_FOUND', 'That request no longer waits: it was answered, or its member was interrupted.');
  }
  change.emit({ type: 'approval-answered', id, allowed, reason });
}
