// Starting a team with no goal, to talk to its lead in the agent's own terminal.
import { reseatLead, seatAgentLead, type AgentChoice } from '../../engine/goals';
import type { Team } from '../../engine/team';
import { needsTerminal } from '../../hosts/built-in-agents';
import { Refusal } from '../../team/model/refusal';
import { leadOf } from '../../team/model/state';
import type { Muster } from '../muster';

export const NO_AGENT_TO_TALK_TO =
  'You can talk to a lead in its terminal only if it runs on pi, Claude Code or Codex. "Muster: Check Setup" says how to install them.';

/** The installed agents that the user can type into. */
export const agentsToTalkTo = ({ env }: Muster): { host: string; title: string }[] =>
  env.hosts.installed().flatMap(([host, { title }]) => (needsTerminal(host) ? { host, title } : []));

/** The teams whose lead the user can type to, once `openLeadAgain` has brought it back. */
export async function teamsToTalkTo(muster: Muster): Promise<Team[]> {
  await muster.open();
  return muster.allWritable().filter(({ state }) => needsTerminal(leadOf(state).profile.host));
}

export async function openLeadAgain(team: Team): Promise<Team> {
  await reseatLead(team);
  return team;
}

export async function openLead(muster: Muster, host: string, agent?: AgentChoice): Promise<Team> {
  if (!needsTerminal(host)) throw new Refusal('HOST_UNAVAILABLE', NO_AGENT_TO_TALK_TO);
  return seatAgentLead(await muster.open(), host, agent);
}
