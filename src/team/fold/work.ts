// What happens inside a turn: replies, tool calls, and the approvals and jobs that calls wait for.
import type { EventOf } from '../model/events';
import { LEAD } from '../model/names';
import {
  inboxOf,
  known,
  memberOf,
  type Approval,
  type Job,
  type Member,
  type OpenCall,
  type TeamState,
} from '../model/state';
import { record } from './context';
import { callKindInFormat1 } from './format-1';
import { readMessages } from './mail';
import { noteMail, noteProgress, noteReply, noteResult } from './progress';

export const openCall = (state: TeamState, member: string, id: string): OpenCall =>
  known(
    memberOf(state, member).openCalls.find((call) => call.id === id),
    id,
  );

export function addReply(state: TeamState, event: EventOf<'replied'>): void {
  const { member: name, text, thoughts } = event;
  const member = memberOf(state, name);
  const calls = event.calls.map(({ id, name, input }) => ({ id, name, input }));
  record(member, { kind: 'reply', text, calls, ...(thoughts && { thoughts }) });
  const opened = event.calls.map((call): OpenCall => {
    const { id, name, input, kind = callKindInFormat1(call, member.profile) } = call;
    return { id, name, input, kind, started: false };
  });
  member.openCalls = member.openCalls.concat(opened);
  state.callCount += calls.length;
  noteReply(member, opened);
  const answered = [...inboxOf(state, name).delivered].map((message) => message.id);
  readMessages(state, answered);
}

export function finishCall(state: TeamState, event: EventOf<'call-finished'>): void {
  const { member: name, call, output, failed, images } = event;
  const member = memberOf(state, name);
  const finished = openCall(state, name, call);
  if (finished.approval) state.approvals.delete(finished.approval.id);
  member.openCalls = member.openCalls.filter((other) => other !== finished);
  record(member, { kind: 'result', call, output, failed, ...(images && { images }) });
  noteResult(state, member, finished, failed);
}

export function seeFile(state: TeamState, { member: name, path, digest, whole }: EventOf<'file-seen'>): void {
  const { seenFiles } = memberOf(state, name);
  if (seenFiles.get(path)?.digest !== digest) noteProgress(state, name);
  seenFiles.set(path, { digest, whole });
}

export function replacePlan(state: TeamState, member: Member, plan: Approval | undefined): void {
  if (member.plan) state.approvals.delete(member.plan.id);
  member.plan = plan;
}

export function requestApproval(state: TeamState, event: EventOf<'approval-requested'>): void {
  const approval: Approval = { ...event.approval };
  if (approval.kind === 'host') state.hostRequests.set(approval.id, approval);
  else if (approval.call === undefined) replacePlan(state, memberOf(state, approval.member), approval);
  else openCall(state, approval.member, approval.call).approval = approval;
  state.approvals.set(approval.id, approval);
  state.approvalCount++;
  // A plan and its rejection are an exchange, though Muster carries both.
  if (approval.isForLead) noteMail(state, { from: approval.member, to: LEAD });
}

export function answerApproval(
  state: TeamState,
  { id, allowed, reason }: EventOf<'approval-answered'>,
  by: string,
): void {
  const approval = known(state.approvals.get(id), id);
  approval.answer = { allowed, reason };
  state.approvals.delete(id);
  if (approval.isForLead && !allowed) noteMail(state, { from: by, to: approval.member });
}

export function closeHostRequests(state: TeamState, { ids }: EventOf<'host-requests-closed'>): void {
  for (const id of ids) {
    state.hostRequests.delete(id);
    state.approvals.delete(id);
  }
}

export function startJob(state: TeamState, event: EventOf<'job-started'>): void {
  const { id, owner, description, subagent, foreground, call } = event;
  const job: Job = { id, owner, description, subagent, foreground, status: 'running' };
  state.jobs.set(id, job);
  state.runningJobs.add(job);
  if (call !== undefined) openCall(state, owner, call).job = job;
}

export function finishJob(state: TeamState, { id, status, output, notice }: EventOf<'job-finished'>): void {
  const job = known(state.jobs.get(id), id);
  Object.assign(job, { status, output, notice });
  state.runningJobs.delete(job);
}
