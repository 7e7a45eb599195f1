import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generate.mjs';
import { root } from '../../scripts/project.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');

test('the tool reference, the manifest and the schema of templates are as `npm run generate` writes them', async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) expect(read(path), path).toBe(text);
});

test('the manifest declares the commands that the source names, and its menus use no other', () => {
  const { commands, menus } = JSON.parse(read('package.json')).contributes;
  const declared = commands.map(({ command }) => command);
  const named = [...read('src/presentation/command-ids.ts').matchAll(/\| '(\w+)'/g)].map(([, id]) => `muster.${id}`);
  expect(declared.toSorted()).toEqual(named.toSorted());
  for (const { command } of Object.values(menus).flat()) expect(declared).toContain(command);
});

test('the manual explains every setting', () => {
  const settings = Object.keys(JSON.parse(read('package.json')).contributes.configuration.properties);
  const manual = read('docs/editor.md') + read('docs/review.md') + read('docs/checks.md');
  expect(settings.filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});

test('every npm script works in a fresh clone: it imports no package, or one before it installs them', () => {
  const packagesOf = (path) =>
    [...read(path).matchAll(/^import [^;]*?'(?!node:)(.*)';$/gm)].flatMap(([, from]) =>
      from.startsWith('.') ? packagesOf(join(dirname(path), from)) : from,
    );
  const { scripts } = JSON.parse(read('package.json'));
  const pendingUserActions = (line) => (line.startsWith('node ') ? packagesOf(line.split(' ')[1]) : [line]);
  expect(pendingUserActions(scripts.package)).toContain('esbuild');
  for (const [name, line] of Object.entries(scripts))
    expect(pendingUserActions(scripts[`pre${name}`] ?? line), name).toEqual([]);
});
