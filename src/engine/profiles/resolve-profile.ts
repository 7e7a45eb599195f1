import type { Profile } from '../../team/model/events';
import { MODEL_HOST, OUTSIDE } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { leadOf, type TeamState } from '../../team/model/state';
import type { Environment } from '../ports/environment';
import type { Host } from '../ports/host';
import { settingsModel } from './default-model';

/** The host of a teammate that names none. */
export function usualHost(state: TeamState): string {
  const { host } = leadOf(state).profile;
  return host === OUTSIDE ? MODEL_HOST : host;
}

export const hostFor = (state: TeamState, written: string | undefined): string =>
  written?.trim().toLowerCase() ?? usualHost(state);

/** The installed hosts, without the model host while the editor has no model. */
export async function usableHosts({
  hosts,
  models,
}: Pick<Environment, 'hosts' | 'models'>): Promise<[name: string, host: Host][]> {
  const hasModel = (await models.list()).length > 0;
  return hosts.installed().filter(([name]) => hasModel || name !== MODEL_HOST);
}

/** Completes a new member's profile with the team's defaults, and has its host check it. */
export function resolveProfile(
  env: Pick<Environment, 'hosts' | 'settings'>,
  state: TeamState,
  wish: Omit<Profile, 'host'> & { host?: string },
  teamModel = state.defaultModel,
): Promise<Profile> {
  const name = hostFor(state, wish.host);
  const host = env.hosts.get(name);
  if (!host) {
    const hosts = env.hosts.installed().map(([installed]) => installed);
    throw new Refusal(
      'HOST_UNAVAILABLE',
      `There is no host named ${JSON.stringify(name)}. The hosts are: ${hosts.join(', ')}.`,
    );
  }
  // A model's name means something only on the host that it was given for.
  const ifUsual = (model: string | undefined): string | undefined => (name === usualHost(state) ? model : undefined);
  const setting = name === MODEL_HOST ? settingsModel(env.settings(), state) : undefined;
  const lead = leadOf(state);
  const model = wish.model ?? ifUsual(teamModel) ?? setting ?? ifUsual(lead.fallback?.own ?? lead.profile.model);
  return host.completeProfile({ ...wish, host: name, model });
}
