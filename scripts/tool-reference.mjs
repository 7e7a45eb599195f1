// The text of docs/reference/tools.md.

const AUDIENCES = {
  lead: 'the lead and the user',
  approver: 'the lead, when `muster.planApprover` is `lead`',
  planner: 'a member in plan mode',
  roster: 'every member, and the user',
  board: 'every member, the user, and subagents started with `share_todos`',
  everyone: 'every member and subagent, and the user',
  subagent: 'subagents',
  session: 'model sessions, from their own loop',
};

const code = (text) => `\`${text}\``;
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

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

Each description is the text that a model reads. \`?\` marks an optional field. A field set to \`null\` counts as left
out, and an unknown field is refused. [Teams](teams.md) has the rules behind the tools, and the [API](api.md) the shapes
of their results.

## What a model is shown

Every request carries the list of tools, so a lead is shown at most 20 of Muster's own and a teammate 16, each with only the fields
that this member may use. A tool that is not listed is still accepted. \`muster.tools.listSynonyms\` lists every tool by itself.

- A lead that is a model session starts with the tools for working alone. \`plan_team\` adds those for teammates, subagents and tasks, and so does
  having any of these. The provider's cache then misses once.
- A tool is left out where another does its job: \`assign_task\`, \`followup_task\`, \`subagent_fork\`, \`list_agents\`, \`team_task_get\`,
  \`resolve_model\`, \`write_todos\` and \`wait_agent\`. It is listed if that other tool is turned off, or if the member's role file names it.
- A model session reaches the tools that are seldom needed, such as \`delete_file\` and \`team_shutdown\`, through one entry:
  \`other_tool\`, with the tool's \`name\` and its \`args\` in order. The rights are those of the tool that it names.
- \`get_diagnostics\` is listed only in the editor, for a team that works in your own folder.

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

These are always accepted. Models are offered them only with \`muster.tools.listSynonyms\`. Every tool also accepts a
\`team_name\` that names the caller's team.

${table(['Written', 'Means', 'Fields'], synonyms.map(synonymRow))}
`;
