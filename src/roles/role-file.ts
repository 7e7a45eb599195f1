// A role file of Copilot's, Claude Code's or pi's.
import { thinking as levels, type Thinking } from '../team/model/events';
import { splitRoleFile, type Field } from './header';
import { listOf, proseOf, textOf, type Yaml } from './values';

/** What the file says, with tools and models as it names them. */
export interface RoleFile {
  name: string;
  description?: string;
  tools?: string[];
  disallowedTools?: string[];
  /** The first of these models that is available is used. */
  models?: string[];
  thinking?: Thinking;
  readOnly: boolean;
  instructions: string;
  /** The fields that Muster does not apply. */
  ignored: string[];
}

const ALLOWING = ['tools', 'allowedtools'];
const DENYING = ['disallowedtools', 'excludetools'];
const THINKING = ['thinking', 'thinkinglevel', 'effort'];
const APPLIED = ['name', 'description', 'model', 'readonly', ...ALLOWING, ...DENYING, ...THINKING];
/** These change only how the role looks in its own agent. */
const COSMETIC = ['color', 'argumenthint', 'target', 'userinvocable', 'metadata', 'version', 'author', 'tags'];
const KNOWN = [...APPLIED, 'permissionmode', 'hooks', 'mcpservers', 'skills', 'maxturns', 'memory', 'color'];

export function readRoleFile(yaml: Yaml, text: string, stem: string): RoleFile {
  const { header, body } = splitRoleFile(text, KNOWN);
  const read = <T>(as: (yaml: Yaml, field: Field) => T, ...keys: string[]): T | undefined => {
    const [field] = keys.flatMap((key) => header.get(key) ?? []);
    return field && as(yaml, field);
  };
  // `Read Grep` is a list too, and `Bash(git diff)` or `Bash (to look only)` one item.
  const toolsIn = (...keys: string[]): string[] | undefined =>
    read(listOf, ...keys)
      ?.flatMap((item) => item.replace(/\s+/g, ' ').match(/( ?\([^()]*\)|\S)+/g) ?? [])
      .map((item) => item.replace(/^["']|["']$/g, ''));
  const denied = DENYING.flatMap((key) => toolsIn(key) ?? []);

  const models = read(listOf, 'model')?.filter((model) => model.toLowerCase() !== 'inherit');
  const effort = read(textOf, ...THINKING)?.toLowerCase();
  const thinking = levels.safeParse(effort === 'xhigh' || effort === 'max' ? 'high' : effort).data;
  const mode = read(textOf, 'permissionmode')?.toLowerCase();
  const isApplied = (key: string): boolean =>
    key === 'permissionmode' ? mode === 'plan' || mode === 'default' : APPLIED.includes(key) || COSMETIC.includes(key);
  return {
    name: read(textOf, 'name') || stem,
    description: read(proseOf, 'description') || undefined,
    tools: toolsIn(...ALLOWING),
    disallowedTools: denied.length > 0 ? denied : undefined,
    models: models?.length ? models : undefined,
    thinking,
    readOnly: mode === 'plan' || /^(true|yes)$/i.test(read(textOf, 'readonly') ?? ''),
    instructions: body,
    ignored: [
      ...[...header].flatMap(([key, field]) => (isApplied(key) ? [] : [field.key])),
      ...(effort && effort !== thinking ? [`the thinking level ${effort}`] : []),
    ],
  };
}
