// Finding the model that a name means, and moving members to another model.
import type { ModelInfo } from '../../models/port';
import { matchModels } from '../../models/resolve';
import type { Change } from '../../team/model/change';
import type { EventOf } from '../../team/model/events';
import { MODEL_HOST, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import type { Member, TeamState } from '../../team/model/state';
import type { Environment } from '../ports/environment';
import type { Team } from '../team';
import { settingsModel } from './default-model';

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
    `No model matches ${JSON.stringify(written)}. Available: ${refs.join(', ')}. If you name no model, Muster uses the default.`,
  );
}

export const membersOn = (state: TeamState, model: string): Member[] =>
  [...state.members.values()].filter(({ profile }) => profile.host === MODEL_HOST && profile.model === model);

export function moveMember(
  change: Change,
  { name, profile }: Member,
  { ref, thinkingLevels }: ModelInfo,
  why: Pick<EventOf<'member-moved'>, 'fallback' | 'overrides'> = {},
): void {
  const thinkingApplied = profile.thinking && thinkingLevels.includes(profile.thinking);
  change.emit({ type: 'member-moved', member: name, model: ref, thinkingApplied, ...why });
}

/**
 * Moves members to a model that the user chose. A team that was paused for a failing model resumes once no working
 * member uses that model.
 */
export async function moveMembers(team: Team, members: Member[], written: string): Promise<void> {
  const { state } = team;
  const agent = members.find(({ profile }) => profile.host !== MODEL_HOST);
  if (agent) {
    throw new Refusal(
      'HOST_UNAVAILABLE',
      `${agent.name} runs on an agent, so Muster cannot change its model. Choose the model in the agent's own interface.`,
    );
  }
  const [model] = await resolveModel(team.env, written);
  const { defaultModel: setting, providerPriority } = team.env.settings();
  const available = await team.env.models.list();
  await team.commit(USER, (change) => {
    const paused = state.pause?.model;
    const failing = [paused, ...members.map(({ retry }) => retry?.model)].filter((ref) => ref !== undefined);
    for (const member of members) moveMember(change, member, model, { overrides: setting });

    // If everyone has left a failing model, stop using it as the default for new members too.
    const isLeft = (ref = ''): boolean => failing.includes(ref) && membersOn(state, ref).length === 0;
    if (isLeft(state.defaultModel)) {
      const { name, description, playbook } = state;
      change.emit({ type: 'team-named', name, description, defaultModel: model.ref, playbook });
    }
    const usual = settingsModel({ defaultModel: setting }, state) ?? '';
    if (setting !== undefined && isLeft(matchModels(usual, available, providerPriority)[0]?.ref ?? usual))
      change.emit({ type: 'default-model-replaced', setting, model: model.ref });
    if (paused !== undefined && !membersOn(state, paused).some((member) => state.working.has(member)))
      change.emit({ type: 'team-resumed' });
  });
}
