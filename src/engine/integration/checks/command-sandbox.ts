// Runs the setup, the check and hooks, in the sandbox where that applies. The user wrote these commands, but in a
// worktree they execute the team's code.
import type { Policy } from '../../../sandbox/port';
import type { CheckProblem } from '../../../team/merging/events';
import { MUSTER } from '../../../team/model/names';
import type { Worktree } from '../../../team/model/state';
import { startCommand, type CommandOptions, type Outcome } from '../../../workspace/command';
import { isInside } from '../../../workspace/paths';
import type { LiveState } from '../../live-state';
import type { Environment } from '../../ports/environment';
import { askAboutHosts } from '../../sandboxing/ask-about-hosts';
import { canSandbox } from '../../sandboxing/mode';

type Ports = Pick<Environment, 'settings' | 'workspace' | 'sandboxes'>;

export type Step = CheckProblem['step'] | 'hook';

export type StepOutcome = Outcome & Pick<CheckProblem, 'sandbox' | 'blocked'>;

/**
 * The team's carried setting counts too. When a window set to `edit` takes over a sandboxed team, members must ask
 * before commands, but the check must stay in the sandbox.
 */
const wantsSandbox = ({ state }: LiveState, ports: Ports): boolean =>
  [ports.settings().permissions, state.carried?.permissions].includes('sandbox');

function policyFor(team: LiveState, ports: Ports, worktree: Worktree, step: Step, command: string): Policy {
  const { sandbox, setupSandbox } = ports.settings();
  return {
    worktree: worktree.folder,
    writable: true,
    // What the setup installs may link into the caches, so it must use the same caches as the member's commands.
    caches: worktree.holder === MUSTER ? 'check' : 'members',
    allowed: step === 'setup' ? setupSandbox : sandbox,
    askAboutHosts: (hosts, over) =>
      askAboutHosts(team, ports.settings(), { member: MUSTER, purpose: command }, hosts, over),
  };
}

/** Each run gets its own sandbox, so no process that the setup started can keep using the setup's tokens. */
export async function runStep(
  team: LiveState,
  ports: Ports,
  { step, command }: { step: Step; command: string },
  options: CommandOptions,
): Promise<StepOutcome> {
  const outside = (): Promise<Outcome> => startCommand(ports.workspace.shell, command, options).done;
  const worktree = [...team.state.worktrees.values()].find(({ folder }) => isInside(folder, options.cwd));
  // A hook in the user's folder runs none of the team's code. A check there does, so `canSandbox` warns the user.
  if ((!worktree && step === 'hook') || !wantsSandbox(team, ports)) return outside();
  if (!(await canSandbox(team, ports)) || !worktree) return outside();
  if (ports.settings().outsideSandbox?.some((one) => one === step)) return { ...(await outside()), sandbox: 'outside' };
  const sandbox = ports.sandboxes.open(() => policyFor(team, ports, worktree, step, command));
  try {
    return { ...(await sandbox.start(command, options).done), sandbox: 'inside' };
  } finally {
    await sandbox.close();
  }
}
