// A team's teammates as a template.
import { loadCatalog } from '../../roles/catalog';
import type { TemplateFile } from '../../roles/template';
import type { Profile } from '../../team/model/events';
import { MODEL_HOST } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { isTeammate, leadOf } from '../../team/model/state';
import { withoutRole } from './apply-role';
import type { Team } from '../team';

const unless = (value: string | undefined, ...usual: (string | undefined)[]): string | undefined =>
  usual.includes(value) ? undefined : value;

/**
 * Leaves out values that the member inherited from the lead or from its role file, so that the template keeps following
 * those sources.
 */
function entryOf({ state }: Team, own: Profile): TemplateFile['members'][number] {
  const lead = leadOf(state).profile;
  return {
    name: own.name,
    role: own.role,
    description: own.description,
    instructions: own.instructions,
    model: unless(own.model, state.defaultModel ?? lead.model),
    thinking: own.thinking,
    host: unless(own.host, lead.host, MODEL_HOST),
    cwd: own.cwd || undefined,
    read_only: own.readOnly,
    plan_mode_required: own.mustPlan,
  };
}

export async function templateText(team: Team, name: string): Promise<string> {
  const { roster, description, defaultModel, playbook } = team.state;
  const catalog = await loadCatalog(team.env.workspace);
  const members = await Promise.all(
    roster.filter(isTeammate).map(async ({ profile }) => entryOf(team, await withoutRole(team.env, catalog, profile))),
  );
  if (members.length === 0)
    throw new Refusal('NOT_FOUND', `${team.state.name} has no teammate to save in a template. Add a teammate first.`);
  const template: TemplateFile = { name, description, default_model: defaultModel, playbook, members };
  return (await import('../../roles/yaml.lazy')).stringify(template, { lineWidth: 0 });
}
