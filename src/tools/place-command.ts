// Where a member's command runs, in the sandbox or outside it, and whether the user is asked first.
import { onlyReads } from '../permissions/allow-list';
import { approvalScopeOf } from '../permissions/approval-scope';
import { judgeCommand, type Permissions } from '../permissions/judge';
import { READING_COMMANDS, READING_ENV } from '../permissions/reading-commands';
import type { SandboxedOutcome } from '../sandbox/port';
import { whyNoSandbox } from '../team/members/sandboxing';
import { writingBan } from '../team/members/write-access';
import { Refusal } from '../team/model/refusal';
import { excerpt } from '../team/model/text';
import { startCommand, type CommandOptions, type Outcome, type RunningCommand } from '../workspace/command';
import { locateFolder } from '../workspace/paths';
import type { Shell } from '../workspace/shell';
import { workplaceOf, type Judge } from './gate';
import { actingMember, type Call } from './tool';

const REASON_CHARS = 400;

interface PlacedCommand {
  judge: Judge;
  start: (options: Omit<CommandOptions, 'cwd' | 'env'>) => RunningCommand;
}

type Place = Pick<CommandOptions, 'cwd' | 'env'>;

const onlyReadsIn = (shell: Shell, line: string): boolean => shell.name !== 'PowerShell' && onlyReads(line);

/** `whyOutside` is the member's reason to leave the sandbox. It means nothing where there is none. */
export async function placeCommand(call: Call, shell: Shell, line: string, whyOutside = ''): Promise<PlacedCommand> {
  const { sandboxes } = call.team;
  const member = actingMember(call);
  const reads = onlyReadsIn(shell, line);
  const wantsOut = whyOutside.trim() !== '';
  const hadSandbox = await sandboxes.holdsFor(member);
  if (!reads && (wantsOut || !hadSandbox)) checkMayWrite(call, shell, hadSandbox);
  // A sandbox needs a worktree, and the purpose `read` would not create one.
  const { root, env, cwd: folder } = await workplaceOf(call, reads ? (hadSandbox ? 'edit' : 'read') : 'run');
  const { file: cwd } = await locateFolder(root, folder);
  // Entering can wait for the user, who may turn the sandbox on or off meanwhile.
  const hasSandbox = (hadSandbox || !reads) && (await sandboxes.holdsFor(member));
  if (hasSandbox && !wantsOut) return inSandbox(call, shell, line, { cwd, env });

  if (!reads) checkMayWrite(call, shell, hasSandbox);
  // An "Always Allow" prefix that was given when there was no sandbox must not let a command leave one.
  const reach = hasSandbox || shell.name === 'PowerShell' ? undefined : await approvalScopeOf(root, cwd, line);
  function reasonUnder(permissions: Permissions): string | undefined {
    const reason = judgeCommand(permissions, shell.name);
    if (permissions !== 'sandbox') return reason;
    if (!hasSandbox) return [reason, 'There is no sandbox.', whyNoSandbox(call.team.state, member)].join(' ').trim();
    return `It would run outside the sandbox, with your rights. The reason given is: ${excerpt(whyOutside, REASON_CHARS)}`;
  }
  return {
    judge: (permissions) => ({ kind: 'command', subject: line, reason: reasonUnder(permissions), reach }),
    start: (options) => startCommand(shell, line, { ...options, cwd, env: { ...env, ...(reads && READING_ENV) } }),
  };
}

/** Outside the sandbox, nothing protects files from a member that may only read. */
function checkMayWrite(call: Call, shell: Shell, hasSandbox: boolean): void {
  const ban = writingBan(call.team.state, actingMember(call));
  if (ban === undefined) return;
  if (hasSandbox) throw new Refusal('NOT_ALLOWED', `A command outside the sandbox ${ban}`);
  const readers =
    shell.name === 'PowerShell' ? '' : ` You may run, with plain arguments: ${READING_COMMANDS.join(', ')}.`;
  throw new Refusal('NOT_ALLOWED', `A command that could write ${ban}${readers}`);
}

function inSandbox(call: Call, shell: Shell, line: string, place: Place): PlacedCommand {
  const { team } = call;
  const member = actingMember(call);
  function withAdvice(outcome: SandboxedOutcome): Outcome {
    const mayLeave = writingBan(team.state, member) === undefined;
    // A host that the user has refused is no reason to ask them again.
    if (outcome.succeeded || !mayLeave || outcome.blocked.every(({ kind }) => kind === 'hosts')) return outcome;
    const advice = 'If there is no other way, run it again with your reason in outside_sandbox.';
    return { ...outcome, report: `${outcome.report}\n[${advice}]` };
  }
  return {
    // The settings may have become stricter while it waited.
    judge: (permissions) => ({
      kind: 'command',
      subject: line,
      reason: permissions === 'sandbox' ? undefined : judgeCommand(permissions, shell.name),
    }),
    start(options) {
      const running = team.sandboxes.start(member, line, { ...options, ...place });
      return { output: () => running.output(), done: running.done.then(withAdvice) };
    },
  };
}
