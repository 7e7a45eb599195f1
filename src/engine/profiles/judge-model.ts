import type { JudgeModel } from '../../team/members/judges';
import { MODEL_HOST, MUSTER } from '../../team/model/names';
import type { TeamState } from '../../team/model/state';
import type { Environment } from '../ports/environment';
import { resolveProfile } from './resolve-profile';

/** Returns `muster.reviewModel`, or else the default model for teammates. Refuses if that model is unavailable. */
export async function judgeModel(env: Pick<Environment, 'hosts' | 'settings'>, state: TeamState): Promise<JudgeModel> {
  const wish = { name: MUSTER, host: MODEL_HOST, model: env.settings().reviewModel };
  const { host, model } = await resolveProfile(env, state, wish);
  return { host, model };
}
