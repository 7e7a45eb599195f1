import * as z from 'zod';
import type { Team } from '../engine/team';
import { judgeCommand } from '../permissions/judge';
import { finishJob, startJob } from '../team/jobs';
import { MUSTER } from '../team/names';
import { messageOf } from '../team/refusal';
import type { Job } from '../team/state';
import { checkCommand, startCommand, type RunningCommand } from '../workspace/command';
import { locateFolder } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { clearToStart, workplaceOf } from './gate';
import { defineTool, words, type Tool } from './tool';

const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const MAX_TIMEOUT_MS = 24 * 3_600_000;

const backgroundCommands = new WeakMap<Job, RunningCommand>();

/** What a background command has printed so far. */
export const outputSoFar = (job: Job): string | undefined => backgroundCommands.get(job)?.output();

export const commandTool = ({ shell }: Workspace): Tool =>
  defineTool({
    name: 'run_command',
    description:
      `Runs a ${shell.name} command in your folder, with no input, and gives its output and exit code. ` +
      'Whatever it starts ends with it.',
    audience: 'session',
    writesFiles: true,
    input: {
      command: words,
      timeout_ms: z.int().min(1).max(MAX_TIMEOUT_MS).optional().describe('In the foreground, 15 minutes by default.'),
      run_in_background: z
        .boolean()
        .optional()
        .describe('For a server or a watcher. It becomes a job, and its end wakes you.'),
    },
    async run({ command, timeout_ms: timeoutMs, run_in_background: inBackground }, call) {
      const { team, caller } = call;
      checkCommand(command);
      const { root, env, cwd: folder } = await workplaceOf(call, 'run');
      const { file: cwd } = await locateFolder(root, folder);
      const reason = judgeCommand(team.env.settings().permissions, shell.name);
      await clearToStart(call, { kind: 'command', subject: command, reason });
      if (!inBackground) {
        const options = { cwd, env, timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal: call.signal };
        const { report } = await startCommand(shell, command, options).done;
        return () => report;
      }
      return (change) => {
        const job = startJob(change, { owner: caller, description: command });
        runAsJob(team, job, (signal) => startCommand(shell, command, { cwd, env, timeoutMs, signal })).catch(
          team.logError,
        );
        return { jobId: job.id };
      };
    },
  });

/** The job's end stops the command, and the command's end finishes the job. */
async function runAsJob(team: Team, job: Job, start: (signal: AbortSignal) => RunningCommand): Promise<void> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  team.until(() => job.status !== 'running').then(abort, abort);
  const run = async (): RunningCommand['done'] => {
    const running = start(stop.signal);
    backgroundCommands.set(job, running);
    return running.done;
  };
  const { succeeded, report } = await run().catch((error: unknown) => ({ succeeded: false, report: messageOf(error) }));
  await team.commit(MUSTER, (change) => finishJob(change, job, succeeded ? 'completed' : 'failed', report));
  backgroundCommands.delete(job);
}
