// A job is work that runs beside its owner: one turn of a subagent, or a background command.
import type { Change } from '../model/change';
import type { EventOf, JobOutcome } from '../model/events';
import { post } from '../mail/mailbox';
import { hasAuthority, MUSTER } from '../model/names';
import { jobEnded } from '../mail/notices';
import { markRead } from '../mail/receipts';
import { TwofoldRefusal } from '../model/refusal';
import { findMessage, isGone, jobsOf, known, memberOf, type Job, type Member, type TeamState } from '../model/state';

export function startJob(change: Change, job: Omit<EventOf<'job-started'>, 'type' | 'id'>): Job {
  const id = `job-${change.state.jobs.size + 1}`;
  change.emit({ type: 'job-started', id, ...job });
  return known(change.state.jobs.get(id), id);
}

/** The result wakes the owner, unless a call waits for it, or the owner ended the job itself or is gone. */
export function finishJob(change: Change, job: Job, status: JobOutcome, output: string): void {
  if (job.status !== 'running') return;
  const owner = memberOf(change.state, job.owner);
  const content = jobEnded(job, status, output);
  const notice =
    job.foreground || change.by === owner.name || isGone(owner) || owner.life === 'leaving'
      ? undefined
      : post(change, { from: job.subagent ?? MUSTER, to: owner.name, delivery: 'wakeup', content });
  change.emit({ type: 'job-finished', id: job.id, status, output, notice: notice?.id });
}

/** The owner has the result from a tool call, so its notice is not delivered as well. */
export function collectJob(change: Change, job: Job): void {
  const notice = job.notice === undefined ? undefined : findMessage(change.state, job.notice);
  if (notice && change.by === job.owner) markRead(change, [notice]);
}

export function findJob(state: TeamState, caller: string, id: string): Job {
  const job = state.jobs.get(id);
  if (job && (job.owner === caller || hasAuthority(caller))) return job;
  const running = jobsOf(state, caller).map((own) => own.id);
  throw new TwofoldRefusal('NOT_FOUND', {
    user: `There is no job ${JSON.stringify(id)}.`,
    model: `You have no job ${JSON.stringify(id)}. Running now: ${running.join(', ') || 'none'}.`,
  });
}

export const currentJob = (state: TeamState, subagent: Member): Job | undefined =>
  [...state.runningJobs].find((job) => job.subagent === subagent.name);
