// What muster.vsix and the npm package hold, read from the archives that a user gets.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { promisify } from 'node:util';
import { readZip } from '@vscode/vsce/out/zip.js';
import MarkdownIt from 'markdown-it';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { git, writeFiles } from '../support/repository.mjs';

const run = promisify(execFile);
const read = (path) => readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
const { version } = JSON.parse(read('package.json'));
const checkout = mkdtempSync(join(tmpdir(), 'muster-'));

/** For each package, its files' texts by their paths in lower case. */
const packages = {};

async function packExtension() {
  await run(process.execPath, ['scripts/package.mjs'], { cwd: checkout });
  const files = await readZip(join(checkout, 'muster.vsix'), (path) => path.startsWith('extension/'));
  return new Map([...files].map(([path, bytes]) => [path.slice('extension/'.length), bytes.toString()]));
}

async function packCommand() {
  const { stdout } = await run('npm', ['pack', '--silent'], { cwd: checkout });
  await run('tar', ['-xzf', stdout.trim()], { cwd: checkout });
  const folder = join(checkout, 'package');
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return new Map(paths.map((path) => [path.toLowerCase(), readFileSync(join(folder, path), 'utf8')]));
}

beforeAll(async () => {
  const paths = git(root, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const path of paths.filter((one) => existsSync(join(root, one)))) cpSync(join(root, path), join(checkout, path));
  symlinkSync(join(root, 'node_modules'), join(checkout, 'node_modules'), 'junction');
  writeFiles(checkout, { 'dist/removed.lazy.js': '// Left by an earlier build.' });
  packages.extension = await packExtension();
  packages.command = await packCommand();
});
afterAll(() => rmSync(checkout, { recursive: true, force: true }));

const noticesOf = (name) => packages[name].get('third-party-notices.txt');

/** The addresses of a page's links and pictures that lead to files. */
const relativeAddresses = (markdown) =>
  new MarkdownIt()
    .parse(markdown, {})
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((address) => !/^(\w+:|#)/.test(address));

describe.for(['extension', 'command'])('the package of the %s', (name) => {
  test('has this version, its changelog and the manual, and no source, test or remains of another build', () => {
    const files = packages[name];
    expect(JSON.parse(files.get('package.json')).version).toBe(version);
    expect(files.get('changelog.md')).toContain(`\n## ${version}\n`);
    expect([...files.keys()]).toContain('docs/guide/first-goal.md');
    expect([...files.keys()].filter((path) => /^(src|test|tour|scripts)\/|\.map$|removed/.test(path))).toEqual([]);
    expect([...files.keys()].filter((path) => [root, checkout].some((at) => files.get(path).includes(at)))).toEqual([]);
  });

  test('has every picture that its pages show', () => {
    const pictures = [...packages[name]]
      .filter(([path]) => path.endsWith('.md'))
      .flatMap(([path, text]) => relativeAddresses(text).map((address) => posix.join(path, '..', address)))
      .filter((path) => /\.(png|svg)$/.test(path));
    expect(pictures).not.toEqual([]);
    expect(pictures.filter((path) => !packages[name].has(path.toLowerCase()))).toEqual([]);
  });

  test('has the whole licences of bundled code, of code built into that, and of the programs that it copies', () => {
    const notices = noticesOf(name);
    for (const path of ['zod/LICENSE', 'fast-uri/LICENSE', '@anthropic-ai/sandbox-runtime/LICENSE'])
      expect(notices).toContain(read(`node_modules/${path}`).trim());
    expect(packages[name].get('dist/vendor/seccomp/x64/apply-seccomp')).toContain('GLIBC_TUNABLES');
    expect(notices).toMatch(/^GNU C Library, as linked into [^]*GNU LESSER GENERAL PUBLIC LICENSE/m);
    expect(notices).not.toMatch(/^(vitest|esbuild|typescript) \d/m);
  });
});

test("the command's notices name every package that its bundles say they have code of", () => {
  const bundles = [...packages.command].filter(([path]) => path.endsWith('.js')).map(([, text]) => text);
  const marks = bundles.flatMap((text) => [...text.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm)]);
  const names = [...new Set(marks.map(([, name]) => name))];
  expect(names).toContain('commander');
  expect(names.filter((name) => !noticesOf('command').includes(`\n${name} `))).toEqual([]);
});

test("only the extension's notices have what its pages use, with the icons' font", () => {
  expect([...packages.extension.keys()]).toContainEqual(expect.stringMatching(/^dist\/webview\/codicon.*\.ttf$/));
  for (const path of ['preact/LICENSE', '@vscode/codicons/LICENSE', '@vscode/webview-ui-toolkit/NOTICES'])
    expect(noticesOf('extension')).toContain(read(`node_modules/${path}`).trim());
  for (const name of ['preact', '@vscode/codicons', '@microsoft/fast-element', '@dagrejs/graphlib']) {
    expect(noticesOf('extension')).toMatch(new RegExp(`^${name}[ ,]`, 'm'));
    expect(noticesOf('command')).not.toMatch(new RegExp(`^${name}[ ,]`, 'm'));
  }
});

test.for(['readme.md', 'changelog.md'])("the extension's %s has no link or picture that the editor breaks", (page) => {
  expect(relativeAddresses(packages.extension.get(page))).toEqual([]);
});
