// A tool is defined once. Model sessions, commands, chat and the exported API all reach it through the toolbox.
import * as z from 'zod';
import type { Environment } from '../engine/ports/environment';
import type { TeamForMembers } from '../engine/ports/team-for-members';
import type { Effect, ToolFacts } from '../team/members/tool-limits';
import type { Decision } from '../team/model/change';
import type { Image, Profile } from '../team/model/events';
import { USER } from '../team/model/names';
import { TwofoldRefusal } from '../team/model/refusal';
import { leadOf, memberOf, type Member, type OpenCall, type TeamState } from '../team/model/state';

export type ToolPorts = Pick<
  Environment,
  'settings' | 'workspace' | 'hosts' | 'models' | 'builtInTools' | 'editorTools' | 'sleep' | 'log'
>;

/** Who calls, and on which team. */
export interface CallRequest {
  team: TeamForMembers;
  /** A member's name or `user`. It is determined by the channel that the call came through. */
  caller: string;
  /** Present when a member's own session calls: the durable record of this call, which outlives a restart. */
  open?: OpenCall;
  /** Set when the member's own agent calls through the gateway. */
  byAgent?: true;
  /** Set when a program calls through the exported API, where there is nobody to ask. */
  byProgram?: boolean;
  /** For calls that run side by side: the result is stored only once this has settled, so results keep their order. */
  after?: Promise<unknown>;
  signal: AbortSignal;
}

export interface Call extends CallRequest {
  env: ToolPorts;
  /** Throws if the caller has lost the right to the tool since the call was made. */
  checkRights?: () => void;
}

/** Returns the calling member. The user acts as the lead for things that only a member can have, such as subagents. */
export const actingMember = ({ team, caller }: Call): Member =>
  caller === USER ? leadOf(team.state) : memberOf(team.state, caller);

/**
 * - `lead`: the lead and the user.
 * - `approver`: those, for plans that are the lead's to approve.
 * - `planner`: a member in plan mode.
 * - `roster`: every member of the roster, and the user.
 * - `board`: those, and subagents that share the board.
 * - `everyone`: those, and all subagents.
 * - `subagent`: subagents alone.
 * - `session`: a model session, from its own loop only.
 */
export type Audience = 'lead' | 'approver' | 'planner' | 'roster' | 'board' | 'everyone' | 'subagent' | 'session';

/** Describes the member that a tool list is for. `inSession` is false for an agent CLI. */
export interface Reader {
  isLead: boolean;
  inSession: boolean;
  isInSandboxMode: boolean;
}

interface Traits {
  name: string;
  /** What a model reads. Every word is sent with every request. */
  description: string;
  audience: Audience;
  /** A tool without an effect is assumed to do anything, so every restriction applies to it. */
  effect?: Effect;
  /** The tool changes nothing, so it may run in parallel with other such calls next to it in a reply. */
  runsSideBySide?: true;
  /** The tool needs a model that Muster can call, so it is not offered to an agent while there is none. */
  needsModel?: true;
  /** A lead may call it while no team is live. A team is stored only if the call changes something. */
  needsNoTeam?: true;
  /** For an agent in Chat, which leads from outside. */
  inChat?: {
    /** Nothing wakes that agent, so it may need other advice than a member does. */
    description?: string;
    /** Matches the inputs with which the tool starts no turn. Such calls need no confirmation. */
    startsNoTurn?: z.ZodType;
  };
  /** Where it comes from, if not from Muster. */
  origin?: 'editor' | 'extension';
  /** Muster's tools that do the same. A role that denies one of them denies this too. */
  twins?: string[];
  /** Narrows the audience further. `team` is an id. */
  offeredTo?: (team: string, member: Profile) => boolean;
  /** Whether the tool is worth listing to this team's members. The default is yes. An unlisted tool can still be called. */
  isListedIn?: (state: TeamState) => boolean;
}

export interface Tool extends Traits, ToolFacts {
  effect: Effect;
  inputSchema: object;
  /** Returns the schema with only the fields that this reader can use. */
  schemaFor?: (reader: Reader) => object;
  /**
   * Validates the input, does the slow work, and returns the decision that ends the call. That decision's events and
   * the call's result are stored as one record. A call that a crash interrupted is made again, unless it was `started`.
   */
  prepare(input: unknown, call: Call): Promise<Decision<unknown>>;
}

/** Such a tool works on a team that can only be read, and for a member that has stopped. */
export const onlyReadsTeam = ({ effect }: Tool): boolean => effect === 'reads-team';

/** The value of a call that was made, and went wrong: a command that exits with an error. */
export class FailedOutput {
  constructor(readonly text: string) {}
}

/** The value of a call that shows the model images. */
export class ImageOutput {
  constructor(
    readonly text: string,
    readonly images: Image[],
  ) {}
}

export function defineTool<Shape extends z.ZodRawShape>(
  definition: Traits & {
    input: Shape;
    /** The fields that a member is shown, if not all. */
    inputFor?: (reader: Reader) => z.ZodRawShape;
    run: (input: z.infer<z.ZodObject<Shape>>, call: Call) => Decision<unknown> | Promise<Decision<unknown>>;
  },
): Tool {
  const { input, inputFor, run, effect = 'unknown', ...traits } = definition;
  const schema = z.strictObject(input);
  return {
    ...traits,
    effect,
    // The listed schema is not strict. Refusing an unknown field with advice costs fewer tokens than forbidding it in
    // every request.
    inputSchema: jsonSchemaOf(z.object(input)),
    schemaFor: inputFor && schemasByReader(inputFor),
    prepare: async (raw, call) => run(parseInput(traits.name, schema, raw), call),
  };
}

/** Tools are listed for every request, so each schema is worked out once. */
function schemasByReader(inputFor: (reader: Reader) => z.ZodRawShape): (reader: Reader) => object {
  const schemas = new Map<string, object>();
  return (reader) => {
    const key = JSON.stringify(reader);
    const schema = schemas.get(key) ?? jsonSchemaOf(z.object(inputFor(reader)));
    schemas.set(key, schema);
    return schema;
  };
}

export function jsonSchemaOf(schema: z.ZodType): object {
  const json = z.toJSONSchema(schema, {
    io: 'input',
    // These say nothing that a model needs, and would be paid for in every request.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      delete jsonSchema.minLength;
      delete jsonSchema.maxLength;
      delete jsonSchema.pattern;
    },
  });
  delete json.$schema;
  return { ...json };
}

const WORDING: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => (issue.input === undefined ? 'is required' : undefined),
};

/** A field is named as a person would, so `member_name` is "the member name". */
function inWords({ path, message }: z.core.$ZodIssue): string {
  const field = (path.findLast((step) => typeof step === 'string') ?? 'input').replaceAll('_', ' ');
  return /^(is|must) /.test(message) ? `The ${field} ${message}.` : `The ${field} is not valid. ${message}.`;
}

export function parseInput<Schema extends z.ZodObject>(tool: string, schema: Schema, raw: unknown): z.infer<Schema> {
  const parsed = schema.safeParse(raw, WORDING);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new TwofoldRefusal('INVALID_ARGUMENT', {
    user: `${[...new Set(parsed.error.issues.map(inWords))].join(' ')} Nothing was changed.`,
    model: `${tool}: ${problems.join('; ')}. Call ${tool} again ${fieldsOf(schema)}.`,
  });
}

function fieldsOf({ shape }: z.ZodObject): string {
  const fields = Object.entries<z.ZodType>(shape);
  const optional = fields.filter(([, field]) => field.safeParse(undefined).success).map(([name]) => name);
  const required = fields.map(([name]) => name).filter((name) => !optional.includes(name));
  return `with ${required.join(', ') || 'no field'}${optional.length > 0 ? ` (optional: ${optional.join(', ')})` : ''}`;
}

export const cursor = z
  .string()
  .regex(/^\d+$/, 'must be the nextCursor of an earlier result')
  .describe('The nextCursor of the last result.');
