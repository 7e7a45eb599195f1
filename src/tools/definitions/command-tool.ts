import * as z from 'zod';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { finishJob, startJob } from '../../team/members/jobs';
import { MUSTER } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import { memberOf, type Job, type OpenCall } from '../../team/model/state';
import { words } from '../../team/model/text';
import { checkCommand, MAX_COMMAND_CHARS, type RunningCommand } from '../../workspace/command';
import type { Workspace } from '../../workspace/workspace';
import { startWhenCleared } from '../gate';
import { KeptOutput } from '../kept-output';
import { placeCommand } from '../place-command';
import { actingMember, defineTool, FailedOutput, type Tool } from '../tool';

const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const MAX_TIMEOUT_MS = 24 * 3_600_000;

const fields = {
  command: words.describe(`The command line, of at most ${MAX_COMMAND_CHARS} characters.`),
  timeout_ms: z.int().min(1).max(MAX_TIMEOUT_MS).optional().describe('In the foreground, 15 minutes by default.'),
  run_in_background: z
    .boolean()
    .optional()
    .describe('For a server or a watcher. It becomes a job, and its end wakes you.'),
};
const sandboxFields = {
  ...fields,
  outside_sandbox: z.string().optional().describe('Why it cannot work in the sandbox. The user is asked.'),
};

const runningCommands = new WeakMap<Job | OpenCall, RunningCommand>();

/** What a command has printed so far: one in the background, or the one that a call waits for. */
export const outputSoFar = (of: Job | OpenCall): string | undefined => runningCommands.get(of)?.output();

export const commandTool = ({ shell }: Workspace): Tool =>
  defineTool({
    name: 'run_command',
    description:
      `Runs a ${shell.name} command in your folder, with no input, and gives its output and exit code. ` +
      'Whatever it starts ends with it.',
    audience: 'session',
    effect: 'runs-commands',
    input: sandboxFields,
    inputFor: ({ isInSandboxMode }) => (isInSandboxMode ? sandboxFields : fields),
    async run({ command, timeout_ms: timeoutMs, run_in_background: inBackground, outside_sandbox: why }, call) {
      const { team, caller } = call;
      checkCommand(command);
      const { judge, start } = await placeCommand(call, shell, command, why);
      const act = <T>(effect: () => Promise<T>): Promise<T> =>
        startWhenCleared(call, judge, effect, (begin) => team.integration.act(actingMember(call), call.signal, begin));
      const output = new KeptOutput(call);
      if (!inBackground) {
        const options = { timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal: call.signal, onOutput: output.add };
        const { succeeded, report } = await act(() => {
          const running = start(options);
          if (call.open) runningCommands.set(call.open, running);
          return running.done;
        });
        const text = await output.noteIfCut(report);
        return () => (succeeded ? text : new FailedOutput(text));
      }
      // A background command is not waited for, but it must not start while a setup is running.
      await act(() => Promise.resolve());
      return (change) => {
        const job = startJob(change, { owner: caller, description: command });
        runAsJob(team, job, output, (signal) => start({ timeoutMs, signal, onOutput: output.add })).catch(
          team.logError,
        );
        return { jobId: job.id };
      };
    },
  });

/** The job's end stops the command, and the command's end finishes the job. */
async function runAsJob(
  team: TeamForMembers,
  job: Job,
  output: KeptOutput,
  start: (signal: AbortSignal) => RunningCommand,
): Promise<void> {
  const stop = new AbortController();
  const run = async (): RunningCommand['done'] => {
    const running = start(stop.signal);
    runningCommands.set(job, running);
    return running.done;
  };
  const ended = run().catch((error: unknown) => ({ succeeded: false, report: messageOf(error) }));
  const abort = (): void => {
    stop.abort();
    team.integration.noteStopping(memberOf(team.state, job.owner), ended);
  };
  team.until(() => job.status !== 'running').then(abort, abort);
  const { succeeded, report } = await ended;
  const text = await output.noteIfCut(report);
  await team.commit(MUSTER, (change) => finishJob(change, job, succeeded ? 'completed' : 'failed', text));
  runningCommands.delete(job);
}
