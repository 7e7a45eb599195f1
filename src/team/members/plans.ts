// Plan mode: a member only reads until its plan is approved.
import { answerApproval, requestApproval } from './approvals';
import type { Change } from '../model/change';
import { excerpt } from '../model/text';
import { checkTextSizes } from '../model/limits';
import { notify } from '../mail/mailbox';
import { LEAD } from '../model/names';
import { planSubmitted } from '../mail/notices';
import { Refusal } from '../model/refusal';
import { memberOf, waitingPlan, type Member, type TeamState } from '../model/state';

export type Approver = 'user' | 'lead';

export const isPlanning = ({ profile, plan }: Member): boolean => profile.mustPlan === true && !plan?.answer?.allowed;

/** Why the member may not change files, if so, as the rest of a sentence about what it tried. A subagent has its parent's rights. */
export function writingBan(state: TeamState, member: Member): string | undefined {
  const { readOnly, parent } = member.profile;
  if (readOnly) return 'is not for read-only members. Report what should change instead.';
  if (isPlanning(member)) return 'must wait until your plan is approved. Send it with submit_plan, and end your turn.';
  const inherited = parent === undefined ? undefined : writingBan(state, memberOf(state, parent));
  return inherited && 'must wait until the plan of your parent is approved. Report what should change instead.';
}

/** It takes the place of a plan that still waits. */
export function submitPlan(change: Change, member: Member, plan: string, approver: Approver): void {
  checkTextSizes({ plan });
  requestApproval(change, {
    member: member.name,
    kind: 'plan',
    subject: excerpt(plan, 200),
    detail: plan,
    reason: 'It changes nothing until its plan is approved.',
    isForLead: approver === LEAD || undefined,
  });
  if (approver === LEAD) notify(change, LEAD, 'wakeup', planSubmitted(member.name, plan));
}

export function evaluatePlan(change: Change, member: Member, isApproved: boolean, feedback?: string): void {
  checkTextSizes({ feedback });
  const plan = waitingPlan(member);
  if (!plan) throw new Refusal('INVALID_TRANSITION', `${member.name} has no plan that waits for an answer.`);
  if (!plan.isForLead) {
    throw new Refusal('NOT_ALLOWED', `The plan of ${member.name} waits for the user, who answers it in the editor.`);
  }
  answerApproval(change, plan.id, isApproved, feedback);
}
