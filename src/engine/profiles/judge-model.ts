import type { JudgeModel } from '../../team/members/judges';
import { MODEL_HOST, MUSTER } from '../../team/model/names';
import type { TeamState } from '../../team/model/state';
import type { Environment } from '../ports/environment';
import { resolveProfile } from './resolve-profile';

/** `muster.reviewModel`, or else the model of a teammate that names none. Refuses if that is not there. */
export async function judgeModel(env: Pick<Environment, 'hosts' | 'settings'>, state: TeamState): Promise<JudgeModel> {
  const wish = { name: MUSTER, host: MODEL_HOST, model: env.settings().reviewModel };
  const { host, model } = await resolveProfile(env, state, wish);
  return { host, model };
}
