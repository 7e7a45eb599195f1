import * as z from 'zod';
import { within } from '../../engine/bounded-waits';
import type { Change } from '../../team/model/change';
import { collectJob, findJob, finishJob } from '../../team/members/jobs';
import { memberOf, type Job } from '../../team/model/state';
import { interrupt } from '../../team/members/turn-endings';
import { words } from '../../team/model/text';
import { outputSoFar } from './command-tool';
import { givesReceipts } from '../receipts';
import { defineTool, type Tool } from '../tool';

export function killJob(change: Change, job: Job): void {
  if (job.status !== 'running') return;
  if (job.subagent !== undefined) interrupt(change, memberOf(change.state, job.subagent));
  else finishJob(change, job, 'killed', `${outputSoFar(job) ?? ''}\n[stopped by ${change.by}]`.trimStart());
}

const jobId = words.describe('Such as "job-1".');

const jobOutput = defineTool({
  name: 'job_output',
  description: "A job's status and output.",
  audience: 'everyone',
  effect: 'reads-team',
  input: {
    job_id: jobId,
    wait: z.boolean().optional().describe('Waits for its end.'),
    timeout_ms: z.int().min(0).max(3_600_000).optional().describe('For wait: 30 s by default.'),
  },
  async run({ job_id, wait, timeout_ms: timeoutMs = 30_000 }, call) {
    const { team, caller, signal } = call;
    const job = findJob(team.state, caller, job_id);
    if (wait && !team.whyReadOnly) await within(call.env, team, () => job.status !== 'running', { timeoutMs, signal });
    return (change) => {
      if (givesReceipts(call)) collectJob(change, job);
      const output = job.output ?? outputSoFar(job);
      return { status: job.status, ...(output !== undefined && { output }) };
    };
  },
});

const jobKill = defineTool({
  name: 'job_kill',
  description: "Ends a job: a background command, or a subagent's turn.",
  audience: 'everyone',
  effect: 'stops-work',
  input: { job_id: jobId },
  run:
    ({ job_id }, { caller }) =>
    (change) => {
      const job = findJob(change.state, caller, job_id);
      killJob(change, job);
      return { status: job.status };
    },
});

export const jobTools: Tool[] = [jobOutput, jobKill];
