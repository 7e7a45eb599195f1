// Team templates: Muster's own format, and pi's `teams.yaml`.
import * as z from 'zod';
import { thinking } from '../team/model/events';
import { MAX_TEAMMATES } from '../team/model/limits';
import { checkTeammateName, nameKey, RESERVED } from '../team/model/names';
import { messageOf } from '../team/model/refusal';
import { words } from '../team/model/text';
import { Unreadable } from './unreadable';
import type { Yaml } from './values';

/** What a template and `spawn_teammate` both say of a member. */
export const memberFields = z.strictObject({
  name: z.string().describe('The name of the teammate, such as "tester": letters, digits, - or _.'),
  role: words.optional().describe("A role file's name, or a short label."),
  description: z.string().optional().describe('What it is for, as the others see it.'),
  instructions: z.string().optional().describe('Standing instructions, kept in its prompt.'),
  model: words.optional().describe('"provider/id" or a loose name. Leave out unless the user named one.'),
  thinking: thinking.optional(),
  host: words.optional().describe('Where it runs. The default is where the lead does.'),
  cwd: words.optional().describe('A folder inside the workspace to work in.'),
  read_only: z.boolean().optional().describe('It cannot change files, and runs only commands that read.'),
  plan_mode_required: z.boolean().optional().describe('It only reads until its plan is approved.'),
});

export const templateFile = z
  .strictObject({
    $schema: z.string().optional(),
    name: words.optional().describe("The default is the file's name."),
    description: z.string().optional().describe('What the team is for.'),
    default_model: words.optional().describe('For members that name no model.'),
    playbook: z.string().optional().describe('How the lead should run this team.'),
    members: z.array(memberFields).min(1).max(MAX_TEAMMATES),
  })
  .meta({ title: 'Muster team template' });

export type TemplateFile = z.infer<typeof templateFile>;
/** `roleLines` has, for each member, the line that names its role. */
export type Template = TemplateFile & { name: string; line: number; roleLines?: number[] };

type Path = readonly PropertyKey[];

/**
 * Parsing takes time and memory for each token, and a string of any length is one token. A team of 64 members with
 * every field takes 5,000.
 */
const MAX_TOKENS = 20_000;

function checkTokens(yaml: Yaml, text: string): void {
  const tokens = new yaml.Lexer().lex(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count > MAX_TOKENS) throw new Unreadable('the file has more lines and items than any team needs');
  }
}

function parse<T>(yaml: Yaml, text: string, shape: z.ZodType<T>): { value: T; lineOf: (path: Path) => number } {
  const lineCounter = new yaml.LineCounter();
  // People indent with tabs, which YAML forbids. A tab after spaces stays: in a block of instructions it is text.
  const spaced = text
    .trimEnd()
    .replace(/\r\n?/g, '\n')
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  checkTokens(yaml, spaced);
  const document = yaml.parseDocument(spaced, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) throw new Unreadable(error.message, lineCounter.linePos(error.pos[0]).line);
  function lineOf(path: Path): number {
    const node = document.getIn(path, true);
    if (yaml.isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  }
  const parsed = shape.safeParse(document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {});
  if (parsed.success) return { value: parsed.data, lineOf };
  const [issue] = parsed.error.issues;
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  throw new Unreadable([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '), lineOf(path));
}

export function readTemplate(yaml: Yaml, text: string, stem: string): Template {
  const { value, lineOf } = parse(yaml, text, templateFile);
  value.members.forEach(({ name }, index) => {
    try {
      checkTeammateName(name);
      if (value.members.findIndex((other) => nameKey(other.name) === nameKey(name)) < index)
        throw new Error(`two members are named ${name}`);
    } catch (error) {
      throw new Unreadable(messageOf(error), lineOf(['members', index]));
    }
  });
  const roleLines = value.members.map((_, index) => lineOf(['members', index, 'role']));
  return { ...value, name: value.name ?? stem, line: 1, roleLines };
}

const roleNames = z
  .union([z.array(words), z.string().transform((text) => text.split(',').map((name) => name.trim()))], {
    error: 'must be a list of role names',
  })
  .refine((names) => names.length <= MAX_TEAMMATES, `has more than ${MAX_TEAMMATES} members`);

/** A member's name for a role, such as `API-Designer-v2`, that is neither reserved nor `taken`. */
export function nameForRole(role: string, taken: string[]): string {
  const stem = (role.match(/[\p{L}\p{N}_]+/gu)?.join('-') ?? 'member').slice(0, 60);
  const isFree = (name: string): boolean => ![...RESERVED, ...taken.map(nameKey)].includes(nameKey(name));
  let name = stem;
  for (let number = 2; !isFree(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Each key is a team, and lists role files by name. */
export function readPiTeams(yaml: Yaml, text: string): Template[] {
  const { value, lineOf } = parse(yaml, text, z.record(z.string(), roleNames));
  return Object.entries(value).map(([name, roles]) => {
    const members: Template['members'] = [];
    for (const role of roles)
      members.push({
        name: nameForRole(
          role,
          members.map((member) => member.name),
        ),
        role,
      });
    return { name, members, line: lineOf([name]) };
  });
}
