// Whether a team and its members are sandboxed, in the words that every view uses.
import type { Team } from '../engine/team';
import { isLaunchedInSandbox } from '../hosts/agent/launch-rights';
import { whyNoSandbox } from '../team/members/sandboxing';
import { MODEL_HOST } from '../team/model/names';
import { isGone, isHosted, type Member } from '../team/model/state';

export interface SandboxStanding {
  isSandboxed: boolean;
  label: 'sandboxed' | 'not sandboxed';
  sentence: string;
}

/** If another process runs the team, its permissions are known only from its journal. */
const wantsSandbox = (team: Team): boolean =>
  !team.state.archived && (team.whyReadOnly ? team.state.carried : team.settings())?.permissions === 'sandbox';

/** Why the team has no sandbox although the user has chosen one. */
export const missingSandbox = (team: Team): string | undefined =>
  wantsSandbox(team) ? whyNoSandbox(team.state) : undefined;

/** As in "2 sandboxed, 1 not". This summary is needed because a narrow tree cuts off each member's own label. */
export function sandboxCountText(team: Team): string {
  const standings = team.state.roster.flatMap((member) => sandboxStanding(team, member) ?? []);
  const inside = standings.filter(({ isSandboxed }) => isSandboxed).length;
  if (inside === 0 || inside === standings.length) return standings[0]?.label ?? '';
  return `${inside} sandboxed, ${standings.length - inside} not`;
}

/** Returns undefined unless the user has chosen the sandbox and Muster knows whether it works for this member. */
export function sandboxStanding(team: Team, member: Member): SandboxStanding | undefined {
  const { state } = team;
  if (!wantsSandbox(team) || !isHosted(member) || isGone(member)) return undefined;
  const lacksOwn = member.profile.host !== MODEL_HOST && !isLaunchedInSandbox(member);
  const why = whyNoSandbox(state, member) ?? (lacksOwn ? 'Its agent was started without a sandbox.' : undefined);
  if (why !== undefined)
    return {
      isSandboxed: false,
      label: 'not sandboxed',
      sentence: `It has no sandbox, so its commands need your approval. ${why}`,
    };
  if (!state.isSandboxTried) return undefined;
  return { isSandboxed: true, label: 'sandboxed', sentence: 'Its commands run in a sandbox, without asking you.' };
}
