import type { Profile } from '../team/events';
import { MODEL_HOST, OUTSIDE } from '../team/names';
import { Refusal } from '../team/refusal';
import { leadOf } from '../team/state';
import type { Team } from './team';

/** Completes a new member's profile with the team's defaults, and has its host check it. */
export function admit(
  { state, env }: Team,
  wish: Omit<Profile, 'host'> & { host?: string },
  teamModel = state.defaultModel,
): Promise<Profile> {
  const lead = leadOf(state).profile;
  const name = wish.host ?? (lead.host === OUTSIDE ? MODEL_HOST : lead.host);
  const host = env.hosts.get(name);
  if (!host) {
    const hosts = [...env.hosts.keys()].join(', ');
    throw new Refusal('HOST_UNAVAILABLE', `There is no host named ${JSON.stringify(name)}. The hosts are: ${hosts}.`);
  }
  const model = wish.model ?? teamModel ?? env.settings().defaultModel ?? lead.model;
  return host.admit({ ...wish, host: name, model });
}
