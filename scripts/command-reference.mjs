// The text of docs/reference/commands.md.
import { code, table } from './markdown.mjs';

/** The kinds of row in the Team view, by the first word of their context value. */
const ROWS = {
  team: 'a team',
  need: 'something that waits for you',
  stricter: '**Stricter settings**',
  report: 'a report',
  change: 'the change',
  attempt: 'an attempt',
  members: '**Members**',
  member: 'a member',
  job: 'a job',
  tasks: '**Tasks**',
  task: 'a task',
};

/** The kinds of row that a clause such as `viewItem =~ /^(team|need) paused/` can match. */
function rowsOf(when) {
  const [, alternatives, single] = /viewItem =~ \/\^(?:\(([^)]+)\)|(\w+))/.exec(when);
  return (alternatives ?? single).split('|').map((pattern) => {
    const [kind] = pattern.split(/\W/);
    if (!ROWS[kind]) throw new Error(`Add the row "${kind}" to ROWS in scripts/command-reference.mjs.`);
    return `the row of ${ROWS[kind]}`;
  });
}

const PLACES = {
  commandPalette: ({ when }) => (when === 'false' ? [] : 'the Command Palette'),
  'view/title': ({ group }) => (group.startsWith('navigation') ? 'the title bar' : 'the **…** menu'),
  'view/item/context': ({ when }) => rowsOf(when),
  'comments/commentThread/context': () => 'a comment in the diff',
  'editor/context': () => "an editor's context menu",
  'explorer/context': () => "the Explorer's context menu",
};

function placesOf(id, menus) {
  const places = Object.entries(menus).flatMap(([menu, items]) =>
    items.filter(({ command }) => command === id).flatMap((item) => PLACES[menu](item)),
  );
  return [...new Set(places)].join(', ').replace(/^./, (letter) => letter.toUpperCase());
}

export const commandReference = ({ commands, menus }, takesText) => `# Commands in the editor

<!-- Written by \`npm run generate\` from package.json. -->

This page lists the commands of the extension. [The command](command.md) describes the \`muster\` program for terminals.

The Command Palette lists a command, after **Muster:**, only while there is something for it to act on. The rows, the title bar and the
**…** menu in the table are those of the Team view in Muster's sidebar. Point at a row or right-click it to see its commands. Many
commands are also buttons on the team page and in the inbox, and you can bind a key to any id.

${table(
  ['Title', 'Id', 'Where it is shown'],
  commands.map(({ command, title }) => [title, code(command), placesOf(command, menus)]),
)}

## Arguments

A key binding or [another extension](api.md#commands) can give a command one object that says what to act on. Every field is optional, and
the command asks the user for whatever else it needs.

| Field | Meaning |
| --- | --- |
| \`team\` | The id of a team. The default is the selected team. Pass it to \`muster.selectThisTeam\` to select that team. |
| \`member\` | The name of a member. |
| \`task\` | The id of a task. |
| \`host\` | Where a new member runs, such as \`claude-code\`. |
| \`template\` | The name of a [template](roles.md#templates). |
| \`attempts\` | How many [attempts](attempts.md) to start, or their models and agents separated by commas. |
| \`text\` | The goal, name or message that the command would otherwise ask for. |
| \`draft\` | A goal that \`muster.startTeam\` puts into the start form, for the user to start. |

These commands also accept a plain string, which stands for \`text\`:

${[...takesText].map((id) => `- ${code(id)}`).join('\n')}
`;
