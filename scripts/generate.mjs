// `npm run generate` writes what is derived from the tools' definitions: docs/tools.md and the manifest's tools.
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { format, resolveConfig } from 'prettier';
import { isMain, root } from './project.mjs';
import { toolReference } from './tool-reference.mjs';

async function loadDefinitions() {
  const contents = ['index', 'contributed', 'synonyms'].map((name) => `export * from './${name}';`).join('');
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: join(root, 'src', 'tools') },
    bundle: true,
    platform: 'node',
    write: false,
  });
  const module = {};
  new Function('module', 'require', '__filename', outputFiles[0].text)(module, createRequire(import.meta.url), '');
  return module.exports;
}

const titleCase = (name) => name.replace(/(^|_)(.)/g, (_, gap, letter) => (gap && ' ') + letter.toUpperCase());

/** The text that each generated file should have, by path. */
export async function generatedFiles() {
  const { builtInTools, contributedTools, SYNONYMS, TOOL_PREFIX } = await loadDefinitions();
  const tools = builtInTools({ shell: { name: 'bash' } });
  const path = join(root, 'package.json');
  const manifest = JSON.parse(await readFile(path, 'utf8'));
  manifest.contributes.languageModelTools = contributedTools(tools).map(({ tool, description }) => ({
    name: TOOL_PREFIX + tool.name,
    toolReferenceName: TOOL_PREFIX + tool.name,
    displayName: `Muster: ${titleCase(tool.name)}`,
    modelDescription: description,
    canBeReferencedInPrompt: true,
    icon: '$(organization)',
    inputSchema: tool.inputSchema,
  }));
  return {
    'package.json': await format(JSON.stringify(manifest), { ...(await resolveConfig(path)), filepath: path }),
    'docs/tools.md': toolReference(tools, SYNONYMS),
  };
}

if (isMain(import.meta)) {
  for (const [path, text] of Object.entries(await generatedFiles())) await writeFile(join(root, path), text);
}
