import { MODEL_HOST } from '../team/names';
import { Refusal } from '../team/refusal';
import { isTeammate, leadOf, type TeamState } from '../team/state';
import type { TemplateFile } from './template';

/** A team's teammates as a template. It leaves out the models and hosts that they only took over from the lead. */
export async function templateText(state: TeamState, name: string): Promise<string> {
  const lead = leadOf(state).profile;
  const unless = (value: string | undefined, ...usual: (string | undefined)[]): string | undefined =>
    usual.includes(value) ? undefined : value;
  const members = state.roster.filter(isTeammate).map(({ profile }) => ({
    name: profile.name,
    role: profile.role,
    description: profile.description,
    instructions: profile.instructions,
    model: unless(profile.model, state.defaultModel ?? lead.model),
    thinking: profile.thinking,
    host: unless(profile.host, lead.host, MODEL_HOST),
    cwd: profile.cwd || undefined,
    read_only: profile.readOnly,
    plan_mode_required: profile.mustPlan,
  }));
  if (members.length === 0) throw new Refusal('NOT_FOUND', `${state.name} has no teammate to save. Spawn one first.`);
  const template: TemplateFile = { name, description: state.description, default_model: state.defaultModel, members };
  return (await import('./yaml.lazy')).stringify(template);
}
