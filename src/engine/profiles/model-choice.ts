// Finding the model that a name means, and moving members to another model.
import type { ModelInfo } from '../../models/port';
import { matchModels } from '../../models/resolve';
import { MODEL_HOST, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import type { Member, TeamState } from '../../team/model/state';
import type { Environment } from '../ports/environment';
import type { Team } from '../team';

export const NO_MODEL =
  'No language model is available. Sign in to GitHub Copilot, run "Muster: Add Model Endpoint" for an API key or a local model, or use an agent CLI. "Muster: Check Setup" lists them.';

const CANDIDATES_SHOWN = 30;

/** The models that a name can mean, best first. There is never a silent substitute. */
export async function resolveModel(
  env: Pick<Environment, 'models' | 'settings'>,
  written: string,
): Promise<[ModelInfo, ...ModelInfo[]]> {
  const models = await env.models.list();
  const [best, ...others] = matchModels(written, models, env.settings().providerPriority);
  if (best) return [best, ...others];
  if (models.length === 0) throw new Refusal('MODEL_UNAVAILABLE', NO_MODEL);
  const near = matchModels(written.replace(/^[^/:]*[/:]/, ''), models, []);
  const refs = [...new Set([...near, ...models])].slice(0, CANDIDATES_SHOWN).map(({ ref }) => ref);
  throw new Refusal(
    'MODEL_UNAVAILABLE',
    `No model matches ${JSON.stringify(written)}. Available: ${refs.join(', ')}. With none named, the usual one runs.`,
  );
}

export const membersOn = (state: TeamState, model: string): Member[] =>
  [...state.members.values()].filter(({ profile }) => profile.host === MODEL_HOST && profile.model === model);

/** A team that is paused for a model goes on once nobody who works is on it. */
export async function moveMembers(team: Team, members: Member[], written: string): Promise<void> {
  const { state } = team;
  const agent = members.find(({ profile }) => profile.host !== MODEL_HOST);
  if (agent) {
    throw new Refusal(
      'HOST_UNAVAILABLE',
      `${agent.name} is not a model session. Choose its model in its own interface.`,
    );
  }
  const [{ ref, thinkingLevels }] = await resolveModel(team.env, written);
  await team.commit(USER, (change) => {
    for (const { name, profile } of members) {
      const thinkingApplied = profile.thinking && thinkingLevels.includes(profile.thinking);
      change.emit({ type: 'member-moved', member: name, model: ref, thinkingApplied });
    }
    const unusable = state.pause?.model;
    if (unusable === undefined) return;
    const left = membersOn(state, unusable);
    if (left.length === 0 && state.defaultModel === unusable) {
      const { name, description, playbook } = state;
      change.emit({ type: 'team-named', name, description, defaultModel: ref, playbook });
    }
    if (!left.some((member) => state.working.has(member))) change.emit({ type: 'team-resumed' });
  });
}
