// Moving members to another model. A model session's history is Muster's own, so it goes along.
import { MODEL_HOST, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import type { Member, TeamState } from '../../team/model/state';
import { resolveModel } from './model-choice';
import type { Team } from '../team';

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
