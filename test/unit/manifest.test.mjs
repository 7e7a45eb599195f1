import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generate.mjs';
import { root } from '../../scripts/project.mjs';
import { COMMAND_NAMES } from '../../src/presentation/command-ids';

const read = (path) => readFileSync(join(root, path), 'utf8');

test('the reference pages, the manifest and the schema of templates are as `npm run generate` writes them', async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) expect(read(path), path).toBe(text);
});

test('the manifest declares the commands that Muster has, and its menus use no other', () => {
  const { commands, menus } = JSON.parse(read('package.json')).contributes;
  const declared = commands.map(({ command }) => command);
  const named = COMMAND_NAMES.map((name) => `muster.${name}`);
  expect(declared.toSorted()).toEqual(named.toSorted());
  for (const { command } of Object.values(menus).flat()) expect(declared).toContain(command);
});

test('the manual explains every setting', () => {
  const settings = JSON.parse(read('package.json')).contributes.configuration.flatMap(({ properties }) =>
    Object.keys(properties),
  );
  const page = read('docs/reference/settings.md');
  const explained = [...page.matchAll(/^### `(.+)`\n\n[A-Z].+\.\n\nType: /gm)].map(([, key]) => key);
  expect(explained).toEqual(settings);
  expect(page).not.toMatch(/undefined|\(command:|`#/);
});

test('the manual says where every command is shown', () => {
  const page = read('docs/reference/commands.md');
  const places = Object.fromEntries([...page.matchAll(/`muster\.(\w+)` \| (.+) \|$/gm)].map((match) => match.slice(1)));
  expect(Object.keys(places).toSorted()).toEqual(COMMAND_NAMES.toSorted());
  expect(places).toMatchObject({
    startTeam: 'The Command Palette, the title bar',
    exportTeam: 'The row of a team',
    retryCheck: 'The row of something that waits for you, the row of a task',
  });
});

/** The packages that Node must find before it can run a script's first line. */
function packagesOf(script) {
  const options = { absWorkingDir: root, bundle: true, packages: 'external', platform: 'node', format: 'esm' };
  const { inputs } = buildSync({ ...options, entryPoints: [script], write: false, metafile: true }).metafile;
  const importedBy = (file) =>
    inputs[file].imports
      .filter(({ kind, path }) => kind === 'import-statement' && !isBuiltin(path))
      .flatMap(({ path, external }) => (external ? path : importedBy(path)));
  return importedBy(script);
}

test('every npm script works in a fresh clone: it imports no package, or one before it installs them', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const needs = (line) => (line.startsWith('node ') ? packagesOf(line.split(' ')[1]) : [line]);
  expect(needs(scripts.package)).toContain('esbuild');
  for (const [name, line] of Object.entries(scripts)) expect(needs(scripts[`pre${name}`] ?? line), name).toEqual([]);
});
