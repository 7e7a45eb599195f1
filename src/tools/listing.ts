// Chooses which of a member's tools its model is shown. The list is sent with every request, so it has one tool for
// each job. Calls to the unlisted tools are accepted too.
import * as z from 'zod';
import type { ToolSpec } from '../models/port';
import { END_TURN } from '../team/members/awaited-outcome';
import { PLAN_TEAM } from '../team/members/lone-lead';
import { mustBeListed } from '../team/members/tool-limits';
import { Refusal } from '../team/model/refusal';
import type { Member } from '../team/model/state';
import { canonicalInput, synonymsOf } from './synonyms';
import { jsonSchemaOf, type Reader, type Tool } from './tool';

/** The first tool of each pair is not listed to a member that has the second, which does the same job. */
const STAND_INS = new Map([
  ['assign_task', 'team_task_create'],
  ['followup_task', 'send_message'],
  ['subagent_fork', 'subagent'],
  ['list_agents', 'list_teammates'],
  ['team_task_get', 'team_task_list'],
  ['resolve_model', 'spawn_teammate'],
  ['write_todos', 'team_task_create'],
  // Mail wakes a member that has ended its turn.
  ['wait_agent', 'send_message'],
]);

/**
 * A model session's list is long because it also has the file tools, so these rare tools share the one entry
 * `other_tool`.
 */
const RARE = new Map<string, { fields: string[]; hint?: string }>([
  ['move_file', { fields: ['path', 'to'] }],
  ['delete_file', { fields: ['path'] }],
  ['job_kill', { fields: ['job_id'] }],
  ['read_goal', { fields: [], hint: 'with attachments' }],
  ['list_teammates', { fields: [], hint: 'and open tasks' }],
  ['list_agents', { fields: [], hint: 'your subagents' }],
  ['team_task_list', { fields: [] }],
  ['team_task_get', { fields: ['task_id'] }],
  ['broadcast_message', { fields: ['content'] }],
  ['read_inbox', { fields: ['agent_name'] }],
  ['interrupt_agent', { fields: ['target'], hint: 'ends its turn' }],
  ['process_shutdown_approved', { fields: ['agent_name'], hint: 'stops a teammate' }],
  ['team_shutdown', { fields: [], hint: 'only if the user asks' }],
  ['list_roles', { fields: [], hint: 'and templates' }],
  ['resolve_model', { fields: ['model_name'] }],
]);

/** The coordination tools that are still useful to a lead with no teammates. */
const FOR_LONE_LEAD = [PLAN_TEAM, END_TURN, 'send_message', 'read_goal', 'job_output', 'job_kill'];

const isForTeam = (tool: Tool): boolean =>
  (!mustBeListed(tool) || tool.effect === 'delegates') && !FOR_LONE_LEAD.includes(tool.name);

export const OTHER_TOOL = 'other_tool';

const otherCall = z.object({
  name: z.string().describe('One of those names.'),
  args: z.array(z.string()).optional().describe('Its arguments, in order.'),
});
const OTHER_SCHEMA = jsonSchemaOf(otherCall);

function otherTool(tools: Tool[]): ToolSpec {
  const signatures = [...RARE]
    .filter(([name]) => tools.some((tool) => tool.name === name))
    .map(([name, { fields, hint }]) => `${name}(${fields.join(', ')})${hint ? `: ${hint}` : ''}`);
  return {
    name: OTHER_TOOL,
    description: `Calls a tool that is seldom needed. ${signatures.join('; ')}.`,
    inputSchema: OTHER_SCHEMA,
  };
}

/** Converts a call of `other_tool` to the call that it stands for. Any other call is returned unchanged. */
export function unwrapCall(name: string, input: unknown): { name: string; input: unknown } {
  if (name !== OTHER_TOOL) return { name, input };
  const { data } = otherCall.safeParse(canonicalInput(name, input));
  const fields = data && RARE.get(data.name)?.fields;
  const args = data?.args ?? [];
  if (!fields || args.length > fields.length) {
    const given = fields ? `${data.name} takes (${fields.join(', ')}).` : 'Give a "name" from its description.';
    throw new Refusal('INVALID_ARGUMENT', `${OTHER_TOOL}: ${given} "args" is a list of texts, in that order.`);
  }
  return { name: data.name, input: Object.fromEntries(fields.slice(0, args.length).map((f, at) => [f, args[at]])) };
}

/** `tools` are all that the member may call. One that its role file names is never left out. */
export function listTools(
  tools: Tool[],
  member: Member | undefined,
  reader: Reader,
  { listAll, isLone }: { listAll: boolean; isLone: boolean },
): ToolSpec[] {
  const specOf = ({ name, description, inputSchema, schemaFor }: Tool): ToolSpec => ({
    name,
    description,
    inputSchema: schemaFor?.(reader) ?? inputSchema,
  });
  if (listAll) return [...tools.map(specOf), ...tools.map(specOf).flatMap(synonymsOf)];

  const names = new Set(tools.map(({ name }) => name));
  const ofUse = tools.filter((tool) => (isLone ? !isForTeam(tool) : tool.name !== PLAN_TEAM));
  const rare = reader.inSession ? ofUse.filter(({ name }) => RARE.has(name)) : [];
  const isNeedless = ({ name }: Tool): boolean =>
    names.has(STAND_INS.get(name) ?? '') && !member?.profile.roleFile?.allowed?.includes(name);
  const listed = ofUse.filter((tool) => !rare.includes(tool) && !isNeedless(tool)).map(specOf);
  return rare.length > 0 ? [...listed, otherTool(rare)] : listed;
}
