// Applies a role file to a member: its instructions, its limits and its model. It also lists what cannot be applied.
import { matchModels } from '../../models/resolve';
import { findRole, type Catalog, type Role } from '../../roles/catalog';
import { toolLimitsOf } from '../../roles/tool-names';
import type { Profile } from '../../team/model/events';
import { excerpt } from '../../team/model/text';
import { MODEL_HOST } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { matchesTool, mustBeListed, roleAllows, type Effect, type ToolLists } from '../../team/members/tool-limits';
import type { Environment } from '../ports/environment';

type RolePorts = Pick<Environment, 'models' | 'settings' | 'builtInTools' | 'editorTools'>;

const DESCRIPTION_LENGTH = 200;

export type AppliedRole = Pick<Profile, 'role' | 'roleFile' | 'description' | 'model' | 'thinking' | 'readOnly'>;

/** Copilot writes `Name (vendor)`, and Claude Code may add `[1m]`. */
function spellingsOf(written: string): string[] {
  const [, name, vendor] = /^(.*\S)\s*\(([^()]+)\)$/.exec(written) ?? [];
  return name && vendor ? [`${vendor}/${name}`, written] : [written.replace(/\[[^[\]]*\]$/, '')];
}

async function modelOf(env: RolePorts, { models, format }: Role, host: string): Promise<string | undefined> {
  // An agent's command line takes an id, and no title from the editor's list of models.
  if (host !== MODEL_HOST) return format === host ? models?.find((name) => !/\s/.test(name)) : undefined;
  const available = models ? await env.models.list() : [];
  const { providerPriority } = env.settings();
  return models?.flatMap(spellingsOf).flatMap((name) => matchModels(name, available, providerPriority))[0]?.ref;
}

/** A role's tool lists, and whether they allow any built-in tool that edits files or runs commands. */
interface Limits extends ToolLists {
  edits: boolean;
  runs: boolean;
}

/** An agent keeps its own tools, and the one limit that Muster can put on those is to make it read-only. */
function limitsOnAgent(limits: Limits, role: string, host: string): { readOnly: boolean; notes: string[] } {
  const readOnly = !limits.edits;
  if (limits.edits && !limits.runs) {
    throw new Refusal(
      'HOST_UNAVAILABLE',
      `The role ${role} may edit but not run commands, which Muster cannot enforce on ${host}. Use the host "model".`,
    );
  }
  const isLimited = limits.allowed !== undefined || limits.denied !== undefined;
  const instead = readOnly ? 'is read-only instead' : 'keeps its own';
  return { readOnly, notes: isLimited ? [`its list of tools: on ${host} it ${instead}`] : [] };
}

/** A member that could change nothing with its tools is read-only, so that it needs no worktree and no check. */
function limitsOnSession(limits: Limits, env: RolePorts): { readOnly: boolean; notes: string[] } {
  const own = env.builtInTools.filter(mustBeListed).map(({ name }) => name);
  const borrowed = limits.allowed?.filter((name) => !own.includes(name));
  const offered = env.editorTools.list();
  const missing = borrowed?.filter((pattern) => !offered.some(({ name }) => matchesTool([pattern], name))) ?? [];
  return {
    readOnly: borrowed?.length === 0 && !limits.edits && !limits.runs,
    notes: missing.length > 0 ? [`tools that the editor does not offer now: ${missing.join(', ')}`] : [],
  };
}

/** With no file of that name, the role is a plain label. */
export async function applyNamedRole(
  env: RolePorts,
  catalog: Catalog,
  written: string,
  host: string,
): Promise<AppliedRole> {
  const role = findRole(catalog, written);
  return role ? applyRole(env, role, host) : { role: written };
}

export async function applyRole(env: RolePorts, role: Role, host: string): Promise<AppliedRole> {
  const { name, file, instructions, models, thinking } = role;
  const { scoped, ...lists } = toolLimitsOf(role, role.format === 'copilot', env.builtInTools);
  const leaves = (effect: Effect): boolean =>
    env.builtInTools.some((tool) => tool.effect === effect && roleAllows(lists, tool));
  const limits = { ...lists, edits: leaves('edits-files'), runs: leaves('runs-commands') };
  const { readOnly, notes } = host === MODEL_HOST ? limitsOnSession(limits, env) : limitsOnAgent(limits, name, host);
  const model = await modelOf(env, role, host);
  const notApplied = [
    ...(models && !model ? [`the model ${models.join(' or ')}, which is not available here`] : []),
    ...scoped.map((entry) => `${entry}: a tool cannot be limited by its arguments, so that tool is withheld`),
    ...notes,
    ...role.ignored,
  ];
  return {
    role: name,
    roleFile: { file, instructions, ...lists, edits: limits.edits, notApplied },
    description: role.description && excerpt(role.description, DESCRIPTION_LENGTH),
    ...(model && { model }),
    ...(thinking && { thinking }),
    ...((readOnly || role.readOnly) && { readOnly: true }),
  };
}

/** A member's profile without what its role file gives it. */
export async function withoutRole(env: RolePorts, { roles }: Catalog, profile: Profile): Promise<Profile> {
  const { roleFile, ...rest } = profile;
  const role = roleFile && roles.find(({ file }) => file === roleFile.file);
  const applied: AppliedRole = role ? await applyRole(env, role, profile.host) : {};
  const own = <K extends keyof AppliedRole>(key: K): Profile[K] | undefined =>
    profile[key] === applied[key] ? undefined : profile[key];
  return {
    ...rest,
    description: own('description'),
    model: own('model'),
    thinking: own('thinking'),
    readOnly: own('readOnly'),
  };
}
