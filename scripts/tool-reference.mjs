// The text of docs/reference/tools.md.
import { code, table } from './markdown.mjs';

const AUDIENCES = {
  lead: 'the lead and the user',
  approver: 'the lead, when `muster.planApprover` is `lead`',
  planner: 'a member in plan mode',
  roster: 'every member, and the user',
  board: 'every member, the user, and subagents started with `share_todos`',
  everyone: 'every member and subagent, and the user',
  subagent: 'subagents',
  session: 'model sessions only',
};

function typeOf({ type, enum: values, items, properties, minimum, maximum }) {
  if (values) return values.map(code).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  if (properties) return `{ ${Object.keys(properties).join(', ')} }`;
  return [type, minimum !== undefined && `from ${minimum}`, maximum !== undefined && `to ${maximum}`]
    .filter(Boolean)
    .join(' ');
}

function section({ name, description, audience, effect, inputSchema: { properties, required = [] } }) {
  const fields = Object.entries(properties).map(([field, schema]) => [
    code(required.includes(field) ? field : `${field}?`),
    typeOf(schema),
    schema.description ?? '',
  ]);
  const callers = `For ${['plan_team', 'end_turn'].includes(name) ? 'a lead that is a model session' : AUDIENCES[audience]}${effect === 'edits-files' ? ', unless they are read-only or in plan mode' : ''}.`;
  return [
    `### ${code(name)}`,
    description,
    callers,
    fields.length > 0 ? table(['Field', 'Type', 'Meaning'], fields) : 'It takes no input.',
  ].join('\n\n');
}

const synonymRow = ({ written, means, fields = {} }) => [
  code(written),
  code(means),
  Object.entries(fields)
    .map(([field, meant]) => `${code(field)} for ${code(meant)}`)
    .join(', '),
];

export const toolReference = (tools, synonyms) => `# Tools

<!-- Written by \`npm run generate\` from src/tools. -->

Members act by calling the tools on this page, and [a program](api.md#calltool) can call the team and subagent tools too. Each description
is the text that a model reads. A *model session* is a member that Muster runs on a model, as opposed to an agent CLI.
[Teams](teams.md) explains the rules behind the tools.

A field with a \`?\` is optional, and setting a field to \`null\` is the same as leaving it out. A call with an unknown field is refused.

## What a model is shown

The list of tools is sent with every request, so Muster keeps it short. It shows a lead at most 20 of its own tools and a teammate at
most 16, with only the fields that the member may use. A member can still call a tool that is not listed. To list every tool, turn on
\`muster.tools.listSynonyms\`.

- A lead that is a model session starts with the tools for working alone. It gets the other tools when it calls \`plan_team\`, or when
  the team has a teammate, a subagent or a task. The next request then misses the provider's prompt cache.
- Some tools are not listed because another tool does the same job. They are \`assign_task\`, \`followup_task\`, \`subagent_fork\`,
  \`list_agents\`, \`team_task_get\`, \`resolve_model\`, \`write_todos\` and \`wait_agent\`. Muster lists one of them if the other tool is turned off,
  or if the member's role file names it.
- Tools that are seldom needed, such as \`delete_file\` and \`team_shutdown\`, share one entry named \`other_tool\`. A model session calls it with
  the tool's \`name\` and with its arguments, in order, as \`args\`. The call needs the same rights as a direct one.
- \`get_diagnostics\` is listed only in the editor, and only for a team that works directly in your folder.

## Team and subagent tools

${tools
  .filter(({ audience }) => audience !== 'session')
  .map(section)
  .join('\n\n')}

## Workspace tools

${tools
  .filter(({ audience }) => audience === 'session')
  .map(section)
  .join('\n\n')}

## Synonyms

Muster always accepts these other names for its tools, but lists them to models only if \`muster.tools.listSynonyms\` is on. Every tool
also accepts a \`team_name\` field that names the caller's own team.

${table(['Written', 'Means', 'Fields'], synonyms.map(synonymRow))}
`;
