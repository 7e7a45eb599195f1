// Naming a team, and choosing who joins it and on which model.
import * as z from 'zod';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { applyNamedRole, withoutRole } from '../../engine/profiles/apply-role';
import { resolveModel } from '../../engine/profiles/model-choice';
import { resolveProfile, hostFor, usualHost } from '../../engine/profiles/resolve-profile';
import { findTemplate, loadCatalog, type Catalog } from '../../roles/catalog';
import { checkRolesSettled } from '../../roles/misspelt-roles';
import { memberFields } from '../../roles/template';
import { checkRecruits, enlist, type Recruit } from '../../team/members/roster';
import { checkTextSizes, MAX_TEAMMATES } from '../../team/model/limits';
import { MODEL_HOST, nameKey } from '../../team/model/names';
import { Refusal, TwofoldRefusal } from '../../team/model/refusal';
import { leadOf } from '../../team/model/state';
import { words } from '../../team/model/text';
import { teamView } from '../../team/model/views';
import { locateFolder } from '../../workspace/paths';
import { memberResult } from '../brief-results';
import { defineTool, type Call, type Tool } from '../tool';

const recruit = memberFields.extend({
  thinking: memberFields.shape.thinking.describe('Leave out unless the user named a level.'),
  prompt: words.optional().describe('A first message, which starts its work. Leave out if it gets tasks.'),
  context: z.enum(['fresh', 'fork']).optional().describe('"fork" starts it with your finished turns.'),
});

const resolveModelTool = defineTool({
  name: 'resolve_model',
  description: 'Says which model a loose name means, and what else it could. Agent CLIs have their own names.',
  audience: 'lead',
  effect: 'reads-team',
  needsModel: true,
  needsNoTeam: true,
  input: { model_name: words.describe('As the user wrote it.') },
  async run({ model_name }, { env }) {
    const [best, ...others] = await resolveModel(env, model_name);
    return () => ({ model: best.ref, alternatives: others.map(({ ref }) => ref) });
  },
});

/** One call reads the role files at most once, and only if it names a role or a template. */
function catalogOnDemand({ env }: Call): () => Promise<Catalog> {
  let loading: Promise<Catalog> | undefined;
  return () => (loading ??= loadCatalog(env.workspace));
}

async function prepareRecruit(
  { team, env }: Call,
  input: z.infer<typeof recruit>,
  catalog: () => Promise<Catalog>,
  teamModel?: string,
): Promise<Recruit> {
  const { prompt, context, read_only: readOnly, plan_mode_required: mustPlan, cwd, role, ...named } = input;
  const former = team.state.members.get(nameKey(input.name))?.profile;
  const host = hostFor(team.state, input.host ?? former?.host);
  const applied = role === undefined ? {} : await applyNamedRole(env, await catalog(), role, host);
  const kept = former && role !== undefined ? await withoutRole(env, await catalog(), former) : former;
  const isReadOnlyByRole = applied.readOnly ?? (kept?.roleFile && kept.readOnly);
  const wish = {
    ...kept,
    ...applied,
    ...named,
    readOnly: isReadOnlyByRole ? true : (readOnly ?? kept?.readOnly),
    mustPlan: mustPlan ?? former?.mustPlan,
  };
  checkRecruits(team.state, [{ profile: { ...wish, host: '' }, prompt }], env.settings().maxTeammates);
  if (cwd !== undefined) {
    const { root } = await team.integration.enter(leadOf(team.state), 'read');
    wish.cwd = (await locateFolder(root, cwd)).path;
  }
  const profile = await resolveProfile(env, team.state, wish, teamModel);
  if (former && former.host !== profile.host) {
    throw new Refusal(
      'NAME_TAKEN',
      `The history of ${former.name} is on ${former.host}. Bring it back there, or choose a new name.`,
    );
  }
  if (context === 'fork' && (profile.host !== MODEL_HOST || usualHost(team.state) !== MODEL_HOST)) {
    throw new Refusal(
      'HOST_UNAVAILABLE',
      'Only model sessions can share a history. Put what it must know in its prompt.',
    );
  }
  return { profile, prompt, fork: context === 'fork' };
}

function checkUnnamed({ state }: TeamForMembers): void {
  if (!state.named) return;
  throw new TwofoldRefusal('TEAM_ACTIVE', {
    user: `${state.name} has been created already. Add teammates to it, or start another team.`,
    model: `You already lead "${state.name}". Add to it with spawn_teammate, or end it with team_shutdown.`,
  });
}

/** A named member with the same name as one in the template overrides that member's fields. */
function withTemplate(
  named: z.infer<typeof recruit>[],
  preset: z.infer<typeof memberFields>[],
): z.infer<typeof recruit>[] {
  const isNamed = (name: string) => (member: { name: string }) => nameKey(member.name) === nameKey(name);
  return [
    ...preset.map((member) => ({ ...member, ...named.find(isNamed(member.name)) })),
    ...named.filter(({ name }) => !preset.some(isNamed(name))),
  ];
}

const newTeam = {
  team_name: words.describe('A short name.'),
  description: z.string().optional().describe('Its purpose, if that is more than the goal.'),
  default_model: words.optional().describe('Leave out unless the user named a model for the team.'),
  template: words.optional().describe('Leave out, unless one of the listed team templates is to give the members.'),
  members: z.array(recruit).max(MAX_TEAMMATES).optional().describe('Such as [{"name": "tester"}], without you.'),
};

const teamCreate = defineTool({
  name: 'team_create',
  description: 'Gives a new team its team_name and its members. Only once: spawn_teammate adds to a team.',
  audience: 'lead',
  effect: 'changes-team',
  needsNoTeam: true,
  input: newTeam,
  inputFor: () => ({
    ...newTeam,
    members: z
      .array(z.object({ name: z.string().describe('Letters, digits, - or _.'), role: recruit.shape.role }))
      .optional()
      .describe('Such as [{"name": "tester"}], without you. For more options use spawn_teammate.'),
  }),
  async run({ team_name, template: written, members: named = [], ...given }, call) {
    const { team, env } = call;
    checkUnnamed(team);
    const catalog = catalogOnDemand(call);
    const template = written ? await findTemplate(await catalog(), written) : undefined;
    const { description, default_model, playbook } = { ...template, ...given };
    if (template && !call.byProgram) checkRolesSettled(await catalog(), template, named);
    const members = withTemplate(named, template?.members ?? []);
    checkTextSizes({ 'team name': team_name, description, playbook });
    const defaultModel =
      default_model && usualHost(team.state) === MODEL_HOST
        ? (await resolveModel(env, default_model))[0].ref
        : default_model;
    const recruits: Recruit[] = [];
    for (const member of members) recruits.push(await prepareRecruit(call, member, catalog, defaultModel));
    return (change) => {
      checkUnnamed(team);
      enlist(change, recruits, env.settings().maxTeammates);
      change.emit({ type: 'team-named', name: team_name.trim(), description, defaultModel, playbook });
      const roster = team.state.roster.map((member) => memberResult(call, team.activities.viewOf(member)));
      return { team: teamView(team.state), members: roster };
    };
  },
});

const spawnTeammate = defineTool({
  name: 'spawn_teammate',
  description:
    "Adds a teammate with the given name. A stopped or failed member's name brings it back with its history.",
  audience: 'lead',
  effect: 'changes-team',
  input: recruit.shape,
  async run(input, call) {
    const { team, env } = call;
    const prepared = await prepareRecruit(call, input, catalogOnDemand(call));
    return (change) => {
      const [member] = enlist(change, [prepared], env.settings().maxTeammates);
      return { member: member && memberResult(call, team.activities.viewOf(member)) };
    };
  },
});

export const staffingTools: Tool[] = [teamCreate, spawnTeammate, resolveModelTool];
