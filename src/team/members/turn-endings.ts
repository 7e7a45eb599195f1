import type { Change } from '../model/change';
import type { JobOutcome } from '../model/events';
import { currentJob, finishJob } from './jobs';
import { notify, post } from '../mail/mailbox';
import { LEAD, USER } from '../model/names';
import { memberFailed } from '../mail/notices';
import { collectReport } from './reports';
import { stopMember } from './roster';
import { isTurnUntouched, jobsOf, memberOf, type Member } from '../model/state';
import { cutTurn } from './turns';

/** The member has finished by itself, with `closingText` as its last words. */
export function endTurn(change: Change, member: Member, closingText: string): void {
  const text = closingText.trim();
  change.emit({ type: 'turn-ended', member: member.name, interrupted: false, result: text || undefined });
  if (member.profile.parent !== undefined) endSubagentJob(change, member, 'completed', text);
  else if (member.name !== LEAD) collectReport(change, member, text);
  else if (text) post(change, { from: LEAD, to: USER, delivery: 'quiet', content: text });
}

export function interrupt(change: Change, member: Member): void {
  // Old news would wake the lead again at once.
  if (member.name === LEAD && change.state.working.has(member)) change.emit({ type: 'news-heard' });
  abandonTurn(change, member);
  endSubagentJob(change, member, 'killed', `Interrupted by ${change.by}.`);
}

/** Ends all that the member has under way: its turn, its subagents and its background commands. */
export function stopWork(change: Change, member: Member): void {
  const { state } = change;
  interrupt(change, member);
  for (const subagent of member.subagents) stopWork(change, subagent);
  for (const job of jobsOf(state, member.name)) finishJob(change, job, 'killed', `Stopped by ${change.by}.`);
}

/** Interrupts the turn and the subagents that it is waiting for, so that it does not restart by itself. */
function abandonTurn(change: Change, member: Member): void {
  const { state } = change;
  const hasBegun = state.working.has(member) || currentJob(state, member) !== undefined;
  // The mail that woke it is still queued, and would wake it again at once.
  if (hasBegun && isTurnUntouched(member)) change.emit({ type: 'mail-parked', member: member.name });
  for (const { job } of member.openCalls) {
    if (job?.status === 'running' && job.subagent !== undefined) interrupt(change, memberOf(state, job.subagent));
  }
  cutTurn(change, member);
}

/** When a subagent fails, only its job fails. Its parent can write to it again. */
export function failMember(change: Change, member: Member, error: string): void {
  if (member.profile.judge) return void stopMember(change, member, error);
  if (member.profile.parent !== undefined) {
    abandonTurn(change, member);
    endSubagentJob(change, member, 'failed', error);
    return;
  }
  const freed = stopMember(change, member, error);
  if (member.name !== LEAD) notify(change, LEAD, 'wakeup', memberFailed(member.name, error, freed));
}

function endSubagentJob(change: Change, member: Member, status: JobOutcome, output: string): void {
  const job = currentJob(change.state, member);
  if (job) finishJob(change, job, status, output);
  if (member.profile.oneShot) stopMember(change, member);
}
