import type { Availability, Sandboxes } from '../../sandbox/port';
import { IN_USERS_FOLDER, isNoted, noteSandboxProblem, whyNoSandbox } from '../../team/members/sandboxing';
import { MUSTER } from '../../team/model/names';
import type { Member } from '../../team/model/state';
import type { LiveState } from '../live-state';
import type { Settings } from '../ports/settings';

export interface SandboxPorts {
  /** The team's settings, which may be stricter than this process's. */
  settings(): Settings;
  sandboxes: Sandboxes;
}

export function problemOf(found: Availability): string | undefined {
  if (found.available) return undefined;
  return found.remedy === undefined ? found.reason : `${found.reason} To fix that, run: ${found.remedy}`;
}

/**
 * Whether the team could have the sandbox here, whatever `muster.permissions` says. If it cannot, the reason is stored,
 * so that `whyNoSandbox` gives it in every process, and the user is told once.
 */
export async function canSandbox(team: LiveState, { sandboxes }: Pick<SandboxPorts, 'sandboxes'>): Promise<boolean> {
  const { state } = team;
  const problem = state.isolation === 'shared' ? IN_USERS_FOLDER : problemOf(await sandboxes.availability());
  if (!isNoted(state, problem)) await team.commit(MUSTER, (change) => noteSandboxProblem(change, problem));
  return whyNoSandbox(state) === undefined;
}

/** Whether the team's commands, or this member's, run in the sandbox: the user has chosen it, and it is available. */
export async function isSandboxed(team: LiveState, ports: SandboxPorts, member?: Member): Promise<boolean> {
  if (ports.settings().permissions !== 'sandbox') return false;
  return (await canSandbox(team, ports)) && whyNoSandbox(team.state, member) === undefined;
}
