// The names that other agent-team products use, and the fields that models mix up between tools.
// They are always accepted, and listed only on request.
import * as z from 'zod';
import type { ToolSpec } from '../models/port';
import { Refusal } from '../team/model/refusal';

interface Synonym {
  /** The tool's name as written. */
  written: string;
  means: string;
  /** Fields as written, and what each means. */
  fields?: Record<string, string>;
}

export const SYNONYMS: Synonym[] = [
  { written: 'spawn_team', means: 'team_create' },
  { written: 'team_create', means: 'team_create', fields: { name: 'team_name' } },
  { written: 'check_teammates', means: 'list_teammates' },
  { written: 'dissolve_team', means: 'team_shutdown' },
  { written: 'message_teammate', means: 'send_message', fields: { member_name: 'recipient', message: 'content' } },
  {
    written: 'send_message',
    means: 'send_message',
    fields: { target: 'recipient', subagent_id: 'recipient', message: 'content', summary: 'subject' },
  },
  { written: 'assign_task', means: 'assign_task', fields: { owner: 'member_name', description: 'task_description' } },
  {
    written: 'team_task_create',
    means: 'team_task_create',
    fields: { member_name: 'owner', task_description: 'description' },
  },
  { written: 'interrupt_agent', means: 'interrupt_agent', fields: { agent_id: 'target' } },
];

const MEANINGS = new Map(SYNONYMS.map(({ written, means }) => [written, means]));

export const canonicalName = (name: string): string => MEANINGS.get(name) ?? name;

/** Each field as written, and what it means. */
const renamesFor = (name: string): [string, string][] =>
  SYNONYMS.filter(({ written }) => written === name || written === canonicalName(name)).flatMap(({ fields = {} }) =>
    Object.entries(fields),
  );

/** Parsing with this schema drops a field named `__proto__`. */
const namedFields = z.record(z.string(), z.unknown());

/**
 * Each member of `team_create` has the fields of a spawn. A value that is not an object is left for the schema to
 * refuse.
 */
const canonicalMember = (member: unknown): unknown =>
  namedFields.safeParse(member).success ? canonicalInput('spawn_teammate', member) : member;

/** Renames fields, and drops those set to null, which is how many models leave one out. */
export function canonicalInput(name: string, input: unknown): Record<string, unknown> {
  const parsed = namedFields.safeParse(input ?? {});
  if (!parsed.success)
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${name} takes an object with named fields, in valid JSON. If your reply was cut off, send less at a time.`,
    );
  const renames = new Map(renamesFor(name));
  const fields: Record<string, unknown> = {};
  for (const [written, value] of Object.entries(parsed.data)) {
    if (value === null || value === undefined) continue;
    const field = renames.get(written) ?? written;
    if (Object.hasOwn(fields, field) && fields[field] !== value) {
      throw new Refusal('INVALID_ARGUMENT', `${name} got two different values for "${field}". Give only that field.`);
    }
    fields[field] = value;
  }
  if (canonicalName(name) === 'team_create' && Array.isArray(fields.members))
    fields.members = fields.members.map(canonicalMember);
  return fields;
}

const objectSchema = z.looseObject({
  properties: z.record(z.string(), z.unknown()),
  required: z.array(z.string()).optional(),
});

/** The other names of a tool, as a model is offered them. */
export function synonymsOf(tool: ToolSpec): ToolSpec[] {
  return SYNONYMS.filter(({ written, means }) => means === tool.name && written !== means).map(
    ({ written, fields = {} }) => {
      const asWritten = (field: string): string => Object.keys(fields).find((key) => fields[key] === field) ?? field;
      const schema = objectSchema.parse(tool.inputSchema);
      const properties = Object.fromEntries(
        Object.entries(schema.properties).map(([key, value]) => [asWritten(key), value]),
      );
      const inputSchema = { ...schema, properties, required: schema.required?.map(asWritten) };
      return { name: written, description: `The same as ${tool.name}.`, inputSchema };
    },
  );
}
