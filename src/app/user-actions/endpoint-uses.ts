import { MODEL_HOST } from '../../team/model/names';
import { isGone } from '../../team/model/state';
import type { EndpointUses } from '../../presentation/endpoint-texts';
import type { Muster } from '../muster';

/** Lists what would lose its model if the endpoint were removed. Only this folder's teams are known. */
export async function usesOfEndpoint(muster: Muster, name: string): Promise<EndpointUses> {
  const isOnIt = (ref: string | undefined): boolean => ref?.startsWith(`${name}/`) ?? false;
  const { defaultModel, reviewModel, fallbackModels } = muster.settings();
  // A window with no folder has no storage, and no teams.
  const open = await muster.open().then(
    (teams) => teams.all(),
    () => [],
  );
  const teams = open
    .filter(({ state }) => !state.archived)
    .map(({ state }) => ({
      name: state.name,
      members: state.roster
        .filter((member) => !isGone(member) && member.profile.host === MODEL_HOST && isOnIt(member.profile.model))
        .map((member) => member.name),
    }))
    .filter(({ members }) => members.length > 0);
  const settings = [
    ...(isOnIt(defaultModel) ? ['muster.defaultModel'] : []),
    ...(isOnIt(reviewModel) ? ['muster.reviewModel'] : []),
    ...(fallbackModels.some(isOnIt) ? ['muster.fallbackModels'] : []),
  ];
  return { teams, settings };
}
