import type { Sandboxes } from '../../sandbox/port';
import { noteSandboxProblem, whyNoSandbox } from '../../team/members/sandboxing';
import { MUSTER } from '../../team/model/names';
import type { Member } from '../../team/model/state';
import type { LiveState } from '../live-state';
import type { Settings } from '../ports/settings';

export interface SandboxPorts {
  /** The team's own, which may be stricter than this process's. */
  settings(): Settings;
  sandboxes: Sandboxes;
}

/**
 * Whether the team's commands, or this member's, run in the sandbox. If the user has chosen it and they do not,
 * `whyNoSandbox` says why from then on, in every process.
 */
export async function isSandboxed(team: LiveState, ports: SandboxPorts, member?: Member): Promise<boolean> {
  const { state } = team;
  if (ports.settings().permissions !== 'sandbox' || state.isolation === 'shared') return false;
  const found = await ports.sandboxes.availability();
  const problem = found.available
    ? undefined
    : `${found.reason}${found.remedy === undefined ? '' : ` This puts it right: ${found.remedy}`}`;
  if (problem !== state.sandboxProblem) await team.commit(MUSTER, (change) => noteSandboxProblem(change, problem));
  return whyNoSandbox(state, member) === undefined;
}
