import type { Availability, Sandboxes } from '../../sandbox/port';
import { IN_USERS_FOLDER, isNoted, noteSandboxProblem, whyNoSandbox } from '../../team/members/sandboxing';
import { MUSTER } from '../../team/model/names';
import type { Member } from '../../team/model/state';
import type { LiveState } from '../live-state';
import type { Settings } from '../ports/settings';

export interface SandboxPorts {
  /** The team's own, which may be stricter than this process's. */
  settings(): Settings;
  sandboxes: Sandboxes;
}

export function problemOf(found: Availability): string | undefined {
  if (found.available) return undefined;
  return found.remedy === undefined ? found.reason : `${found.reason} To mend that, run: ${found.remedy}`;
}

/**
 * Whether the team's commands, or this member's, run in the sandbox. If the user has chosen it and they do not,
 * the user is told, and `whyNoSandbox` says why in every process.
 */
export async function isSandboxed(team: LiveState, ports: SandboxPorts, member?: Member): Promise<boolean> {
  const { state } = team;
  if (ports.settings().permissions !== 'sandbox') return false;
  const problem = state.isolation === 'shared' ? IN_USERS_FOLDER : problemOf(await ports.sandboxes.availability());
  if (!isNoted(state, problem)) await team.commit(MUSTER, (change) => noteSandboxProblem(change, problem));
  return whyNoSandbox(state, member) === undefined;
}
