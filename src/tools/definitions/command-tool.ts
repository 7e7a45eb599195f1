import * as z from 'zod';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { onlyReads } from '../../permissions/allow-list';
import { approvalScopeOf } from '../../permissions/approval-scope';
import { judgeCommand } from '../../permissions/judge';
import { READING_COMMANDS, READING_ENV } from '../../permissions/reading-commands';
import { finishJob, startJob } from '../../team/members/jobs';
import { writingBan } from '../../team/members/write-access';
import { MUSTER } from '../../team/model/names';
import { messageOf, Refusal } from '../../team/model/refusal';
import { memberOf, type Job } from '../../team/model/state';
import { words } from '../../team/model/text';
import { checkCommand, startCommand, type RunningCommand } from '../../workspace/command';
import { locateFolder } from '../../workspace/paths';
import type { Shell } from '../../workspace/shell';
import type { Workspace } from '../../workspace/workspace';
import { startWhenCleared, workplaceOf } from '../gate';
import { actingMember, defineTool, FailedOutput, type Call, type Tool } from '../tool';

const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const MAX_TIMEOUT_MS = 24 * 3_600_000;

const backgroundCommands = new WeakMap<Job, RunningCommand>();

/** What a background command has printed so far. */
export const outputSoFar = (job: Job): string | undefined => backgroundCommands.get(job)?.output();

/** Where the line is to run, and what a prefix may be matched against. It refuses a member that may only read any other line. */
async function placeCommand(
  call: Call,
  line: string,
  shell: Shell,
): Promise<{ cwd: string; env: Record<string, string>; reach?: { line: string } }> {
  const isBash = shell.name !== 'PowerShell';
  const reads = isBash && onlyReads(line);
  const ban = writingBan(call.team.state, actingMember(call));
  if (ban !== undefined && !reads) {
    const readers = isBash ? ` You may run, with plain arguments: ${READING_COMMANDS.join(', ')}.` : '';
    throw new Refusal('NOT_ALLOWED', `A command that could write ${ban}${readers}`);
  }
  const { root, env, cwd: folder } = await workplaceOf(call, reads ? 'read' : 'run');
  const { file: cwd } = await locateFolder(root, folder);
  return {
    cwd,
    env: { ...env, ...(reads && READING_ENV) },
    reach: isBash ? await approvalScopeOf(root, cwd, line) : undefined,
  };
}

export const commandTool = ({ shell }: Workspace): Tool =>
  defineTool({
    name: 'run_command',
    description:
      `Runs a ${shell.name} command in your folder, with no input, and gives its output and exit code. ` +
      'Whatever it starts ends with it.',
    audience: 'session',
    effect: 'runs-commands',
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
      const { cwd, env, reach } = await placeCommand(call, command, shell);
      const act = <T>(effect: () => Promise<T>): Promise<T> =>
        startWhenCleared(
          call,
          (permissions) => ({
            kind: 'command',
            subject: command,
            reason: judgeCommand(permissions, shell.name),
            reach,
          }),
          effect,
          (start) => team.integration.act(actingMember(call), call.signal, start),
        );
      if (!inBackground) {
        const options = { cwd, env, timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal: call.signal };
        const { succeeded, report } = await act(() => startCommand(shell, command, options).done);
        return () => (succeeded ? report : new FailedOutput(report));
      }
      // It is not waited for, but it does not start under a setup either.
      await act(() => Promise.resolve());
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
async function runAsJob(team: TeamForMembers, job: Job, start: (signal: AbortSignal) => RunningCommand): Promise<void> {
  const stop = new AbortController();
  const run = async (): RunningCommand['done'] => {
    const running = start(stop.signal);
    backgroundCommands.set(job, running);
    return running.done;
  };
  const ended = run().catch((error: unknown) => ({ succeeded: false, report: messageOf(error) }));
  const abort = (): void => {
    stop.abort();
    team.integration.noteStopping(memberOf(team.state, job.owner), ended);
  };
  team.until(() => job.status !== 'running').then(abort, abort);
  const { succeeded, report } = await ended;
  await team.commit(MUSTER, (change) => finishJob(change, job, succeeded ? 'completed' : 'failed', report));
  backgroundCommands.delete(job);
}
