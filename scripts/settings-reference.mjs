// The text of docs/reference/settings.md.
import { code, table } from './markdown.mjs';

const BOUNDS = { minimum: 'at least', exclusiveMinimum: 'above', maximum: 'at most' };

function typeOf(schema) {
  if (schema.enum) return `one of ${schema.enum.map(code).join(', ')}`;
  if (schema.items) return `list of ${schema.items.enum?.map(code).join(', ') ?? `${schema.items.type}s`}`;
  const bounds = Object.entries(BOUNDS).flatMap(([key, words]) => (key in schema ? `${words} ${schema[key]}` : []));
  return [schema.type].flat().join(' or ') + (bounds.length > 0 ? ` (${bounds.join(', ')})` : '');
}

/** The Settings editor's links to other settings and to commands work nowhere else, so they become names. */
const descriptionOf = ({ markdownDescription, description = '' }) =>
  markdownDescription?.replace(/`#([\w.]+)#`/g, '`$1`').replace(/\[([^\]]+)\]\(command:[\w.]+\)/g, '**Muster: $1**') ??
  description.replace(/[*<]/g, '\\$&');

/** Every field below a setting, with its path. `<name>` stands for a key that the user chooses. */
function fieldsOf({ properties = {}, additionalProperties }, path = []) {
  const named = Object.entries(properties).flatMap(([key, schema]) => [
    [[...path, key].join('.'), schema],
    ...fieldsOf(schema, [...path, key]),
  ]);
  return additionalProperties ? [...named, ...fieldsOf(additionalProperties, [...path, '<name>'])] : named;
}

const valueTable = (header, { enum: values, enumDescriptions }) =>
  enumDescriptions &&
  table(
    [header, 'Meaning'],
    values.map((value, index) => [code(value), enumDescriptions[index]]),
  );

function section([key, schema]) {
  const fields = fieldsOf(schema);
  const rows = fields.map(([path, field]) => [code(path), typeOf(field), descriptionOf(field)]);
  const scope = schema.scope === 'machine' ? " A repository's settings cannot set it." : '';
  return [
    `### ${code(key)}`,
    descriptionOf(schema) + scope,
    `Type: ${typeOf(schema)}. Default: ${code(JSON.stringify(schema.default).replaceAll('","', '", "'))}.`,
    valueTable('Value', schema),
    rows.length > 0 && table(['Field', 'Type', 'Meaning'], rows),
    ...fields.map(([path, field]) => valueTable(`Value of ${code(path)}`, field)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The Settings editor shows the first group under the extension's own name. */
const group = ({ title, properties }, index) =>
  [`## ${index === 0 ? 'Main settings' : title}`, ...Object.entries(properties).map(section)].join('\n\n');

export const settingsReference = ({ configuration }) => `# Settings

<!-- Written by \`npm run generate\` from package.json. -->

This page lists every setting, in the same groups as the Settings editor. In a table of fields, \`<name>\` stands for a key that you choose.

The \`muster\` command has the same settings, but reads them from [a file of its own](command.md#settings-and-keys), and its default for
\`muster.permissions\` is \`sandbox\`. If a repository's settings would run commands or widen permissions, Muster
[asks you before it uses them](approvals.md#a-repositorys-own-settings). Muster also tells you about
[a setting that is not valid](editor.md#a-setting-that-is-not-valid).

${configuration.map(group).join('\n\n')}
`;
