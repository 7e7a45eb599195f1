// A team's teammates as a template.
import type { TemplateFile } from '../roles/template';
import type { Profile } from '../team/events';
import { MODEL_HOST } from '../team/names';
import { Refusal } from '../team/refusal';
import { isTeammate, leadOf } from '../team/state';
import { cast } from './casting';
import type { Team } from './team';

const unless = <T>(value: T, ...usual: T[]): T | undefined => (usual.includes(value) ? undefined : value);

/** What a member only took over from its role file or the lead is left out, so that it goes on following those. */
async function entryOf({ env, state }: Team, profile: Profile): Promise<TemplateFile['members'][number]> {
  const lead = leadOf(state).profile;
  const casting = profile.role && profile.roleFile ? await cast(env, profile.role, profile.host) : {};
  return {
    name: profile.name,
    role: profile.role,
    description: unless(profile.description, casting.description),
    instructions: profile.instructions,
    model: unless(profile.model, casting.model ?? state.defaultModel ?? lead.model ?? env.settings().defaultModel),
    thinking: unless(profile.thinking, casting.thinking),
    host: unless(profile.host, lead.host, MODEL_HOST),
    cwd: profile.cwd || undefined,
    read_only: unless(profile.readOnly, casting.readOnly),
    plan_mode_required: profile.mustPlan,
  };
}

export async function templateText(team: Team, name: string): Promise<string> {
  const { roster, description, defaultModel, playbook } = team.state;
  const members = await Promise.all(roster.filter(isTeammate).map(({ profile }) => entryOf(team, profile)));
  if (members.length === 0)
    throw new Refusal('NOT_FOUND', `${team.state.name} has no teammate to save. Spawn one first.`);
  const template: TemplateFile = { name, description, default_model: defaultModel, playbook, members };
  return (await import('../roles/yaml.lazy')).stringify(template, { lineWidth: 0 });
}
