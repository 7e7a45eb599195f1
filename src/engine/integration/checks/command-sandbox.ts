// Whether the user's own commands run in the sandbox, and with what. In a worktree they run the team's code.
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

export { canSandbox };

type Ports = Pick<Environment, 'settings' | 'workspace' | 'sandboxes'>;

export type Step = CheckProblem['step'] | 'hook';

export type StepOutcome = Outcome & Pick<CheckProblem, 'sandbox' | 'blocked'>;

/** A window with `edit` makes a team that it takes over ask for commands. That must not take its check out of the sandbox. */
const wantsSandbox = ({ state }: LiveState, ports: Ports): boolean =>
  [ports.settings().permissions, state.carried?.permissions].includes('sandbox');

function policyFor(team: LiveState, ports: Ports, worktree: Worktree, step: Step, command: string): Policy {
  const { sandbox, setupSandbox } = ports.settings();
  return {
    worktree: worktree.folder,
    writable: true,
    // What a member's setup installs may lead into the caches, so it has to use those of the member's own commands.
    caches: worktree.holder === MUSTER ? 'check' : 'members',
    allowed: step === 'setup' ? setupSandbox : sandbox,
    askAboutHosts: (hosts, over) =>
      askAboutHosts(team, ports.settings(), { member: MUSTER, purpose: `the ${step}: ${command}` }, hosts, over),
  };
}

/** Each run has a sandbox of its own, so nothing that a setup has started is left with its token. */
export async function runStep(
  team: LiveState,
  ports: Ports,
  { step, command }: { step: Step; command: string },
  options: CommandOptions,
): Promise<StepOutcome> {
  const outside = (): Promise<Outcome> => startCommand(ports.workspace.shell, command, options).done;
  const worktree = [...team.state.worktrees.values()].find(({ folder }) => isInside(folder, options.cwd));
  // A hook in the user's folder runs none of the team's code. A check there does, and the user is told so.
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
