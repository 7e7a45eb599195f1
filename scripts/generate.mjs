// `npm run generate` writes what is derived from definitions in the source: the reference pages for tools, settings and
// commands, the manifest's tools and palette, and the JSON schema of team templates.
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { format, resolveConfig } from 'prettier';
import { TEXT_FILES } from './build.mjs';
import { commandReference } from './command-reference.mjs';
import { isMain, root } from './project.mjs';
import { settingsReference } from './settings-reference.mjs';
import { toolReference } from './tool-reference.mjs';

async function loadDefinitions() {
  const contents = [
    'index',
    'contributed',
    'synonyms',
    'goal-tools',
    'tool',
    '../roles/template',
    '../presentation/palette',
    '../presentation/command-ids',
  ]
    .map((name) => `export * from './${name}';`)
    .join('');
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: join(root, 'src', 'tools') },
    bundle: true,
    platform: 'node',
    loader: TEXT_FILES,
    write: false,
  });
  const module = {};
  new Function('module', 'require', '__filename', outputFiles[0].text)(module, createRequire(import.meta.url), '');
  return module.exports;
}

const titleCase = (name) => name.replace(/(^|_)(.)/g, (_, gap, letter) => (gap && ' ') + letter.toUpperCase());

/** The text that each generated file should have, by path. */
export async function generatedFiles() {
  const definitions = await loadDefinitions();
  const { builtInTools, contributedTools, jsonSchemaOf, SYNONYMS, templateFile, TOOL_PREFIX } = definitions;
  const { GOAL_STATUS, paletteClause, START_GOAL, TAKES_TEXT } = definitions;
  const tools = builtInTools({ shell: { name: 'bash' } });
  const path = join(root, 'package.json');
  const manifest = JSON.parse(await readFile(path, 'utf8'));
  const { commands, menus } = manifest.contributes;
  menus.commandPalette = commands.map(({ command }) => ({ command, when: paletteClause(command) }));
  const goalTools = [START_GOAL, GOAL_STATUS].map(({ name, description, input }) => ({
    tool: { name, inputSchema: jsonSchemaOf(input) },
    description,
  }));
  manifest.contributes.languageModelTools = [...goalTools, ...contributedTools(tools)].map(({ tool, description }) => ({
    name: TOOL_PREFIX + tool.name,
    toolReferenceName: TOOL_PREFIX + tool.name,
    displayName: `Muster: ${titleCase(tool.name)}`,
    modelDescription: description,
    canBeReferencedInPrompt: true,
    icon: '$(organization)',
    inputSchema: tool.inputSchema,
  }));
  const formatted = async (value, filepath) =>
    format(JSON.stringify(value), { ...(await resolveConfig(path)), filepath });
  return {
    'package.json': await formatted(manifest, path),
    'media/team.schema.json': await formatted(jsonSchemaOf(templateFile), 'team.schema.json'),
    'docs/reference/tools.md': toolReference(tools, SYNONYMS),
    'docs/reference/settings.md': settingsReference(manifest.contributes),
    'docs/reference/commands.md': commandReference(manifest.contributes, TAKES_TEXT),
  };
}

if (isMain(import.meta)) {
  for (const [path, text] of Object.entries(await generatedFiles())) await writeFile(join(root, path), text);
}
