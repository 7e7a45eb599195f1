// Plan mode: a member only reads until its plan is approved.
import { answerApproval, requestApproval } from './approvals';
import type { Change } from '../model/change';
import { excerpt } from '../model/text';
import { checkTextSizes } from '../model/limits';
import { notify } from '../mail/mailbox';
import { LEAD } from '../model/names';
import { planSubmitted } from '../mail/notices';
import { Refusal } from '../model/refusal';
import { waitingPlan, type Member } from '../model/state';

export type Approver = 'user' | 'lead';

export const isPlanning = ({ profile, plan }: Member): boolean => profile.mustPlan === true && !plan?.answer?.allowed;

/** The new plan replaces one that is still waiting for an answer. */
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
