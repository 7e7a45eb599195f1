// What a program can rely on, as one sentence each. A later version may say more, and never less.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { Command } from 'commander';
import { EXIT } from '../../../src/cli/exit-codes';
import { runProgram } from '../../../src/cli/program';
import { TAKES_TEXT, target } from '../../../src/presentation/command-ids';
import { builtInTools } from '../../../src/tools';
import { GOAL_STATUS, START_GOAL } from '../../../src/tools/goal-tools';
import { SYNONYMS } from '../../../src/tools/synonyms';
import { jsonSchemaOf } from '../../../src/tools/tool';

/** Whether `today` has `promise`, or the same sentence with fewer required fields. */
export function isKept(promise, today) {
  const isRequirement = (term) => term.startsWith('needs ');
  const terms = promise.split(', ');
  const rest = (all) => all.filter((term) => !isRequirement(term)).join(', ');
  return today.some((sentence) => {
    const now = sentence.split(', ');
    return now[0] === terms[0] && rest(now) === rest(terms) && now.every((term) => terms.includes(term));
  });
}

/** What a JSON schema accepts. A bound or a required field that is new changes a sentence, and so breaks it. */
function accepted(path, schema) {
  const { type = 'any', properties = {}, required = [], items, additionalProperties: values, anyOf } = schema;
  if (anyOf) return anyOf.flatMap((one) => accepted(path, one));
  if (schema.enum) return schema.enum.map((value) => `${path} takes ${JSON.stringify(value)}`);
  const bounds = Object.entries(schema).filter(([key]) => /^(min|max|exclusive|pattern$)/.test(key));
  const terms = [...bounds.map((bound) => bound.join(' ')), ...required.map((name) => `needs ${name}`)].sort();
  return [
    ...[type].flat().map((one) => [`${path} takes ${one}`, ...terms].join(', ')),
    ...Object.entries(properties).flatMap(([name, field]) => accepted(`${path}.${name}`, field)),
    ...(items ? accepted(`${path}[]`, items) : []),
    ...(typeof values === 'object' ? accepted(`${path}.*`, values) : []),
  ];
}

/** The `muster` command as it is defined, caught just before it would read its arguments. */
async function definedProgram() {
  const { mock: parsing } = mock.method(Command.prototype, 'parseAsync', async () => {});
  try {
    await runProgram([]);
    return parsing.calls[0].this;
  } finally {
    parsing.restore();
  }
}

/** The arguments and options of a command and of its subcommands. What their values are called in the help is left out. */
function commandLines(path, { registeredArguments, options, commands }) {
  const needed = [
    ...registeredArguments.flatMap(({ required }, index) => (required ? `needs argument ${index + 1}` : [])),
    ...options.flatMap(({ mandatory, long }) => (mandatory ? `needs ${long}` : [])),
  ];
  return [
    [`${path} runs`, ...needed].join(', '),
    ...registeredArguments.map(({ variadic }, index) => `${path} takes argument ${index + 1}${variadic ? '...' : ''}`),
    ...options.flatMap(({ long, short, required, argChoices }) => [
      ...(argChoices ?? [required ? 'a value' : 'no value']).map((value) => `${path} ${long} takes ${value}`),
      ...(short ? [`${path} ${short} means ${long}`] : []),
    ]),
    ...commands.flatMap((command) => commandLines(`${path} ${command.name()}`, command)),
  ];
}

/** `root` is the project's folder. No sentence holds a title or a description, so those can always be reworded. */
export async function promises(root) {
  const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
  const { publisher, name, contributes } = read('package.json');
  const { commands, configuration, languageModelTools, chatParticipants, views, colors } = contributes;
  return [
    `extension ${publisher}.${name}`,
    ...builtInTools({ shell: { name: 'bash' } }).flatMap((tool) => [
      `tool ${tool.name} is for ${tool.audience}`,
      ...accepted(`tool ${tool.name}`, tool.inputSchema),
    ]),
    ...SYNONYMS.flatMap(({ written, means, fields = {} }) => [
      `tool ${written} means ${means}`,
      ...Object.entries(fields).map(([field, meaning]) => `tool ${written}.${field} means ${meaning}`),
    ]),
    ...languageModelTools.map((tool) => `editor tool ${tool.name}`),
    ...[START_GOAL, GOAL_STATUS].flatMap(({ name, input }) => accepted(`editor tool ${name}`, jsonSchemaOf(input))),
    ...commands.map(({ command }) => `command ${command}`),
    ...[...TAKES_TEXT].map((command) => `command ${command} takes string`),
    ...accepted('command argument', jsonSchemaOf(target)),
    ...chatParticipants.flatMap((one) => one.commands.map((slash) => `chat @${one.name} /${slash.name}`)),
    ...configuration
      .flatMap(({ properties }) => Object.entries(properties))
      .flatMap(([key, setting]) => [
        `setting ${key} is ${JSON.stringify(setting.default)} by default`,
        ...accepted(`setting ${key}`, setting),
      ]),
    ...commandLines('muster', await definedProgram()),
    ...Object.entries(EXIT).map(([meaning, code]) => `muster exits with ${code} for ${meaning}`),
    ...accepted('template', read('media/team.schema.json')),
    ...views.muster.map(({ id }) => `view ${id}`),
    ...colors.map(({ id }) => `color ${id}`),
  ];
}
