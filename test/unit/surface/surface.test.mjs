// Each folder here is the public surface of a release, and never changes: its `muster.d.ts`, and the lines of `promises()`.
// record.mjs writes such a folder. The gateway's routes are held by ../agents/gateway.test.mjs.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { root } from '../../../scripts/project.mjs';
import { isKept, promises } from './promises.mjs';

const here = import.meta.dirname;
const releases = readdirSync(here).filter((name) => /^\d/.test(name));
const linesOf = (release, file) =>
  readFileSync(join(here, release, file), 'utf8')
    .trim()
    .split(/\r?\n/);

/** The compiler's complaints about `source`, as a program that stands in this folder. */
function complaintsAbout(source) {
  const path = join(here, 'program.ts').replaceAll('\\', '/');
  const options = { strict: true, skipLibCheck: true, lib: ['lib.es2023.d.ts', 'lib.webworker.d.ts'], types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => (file === path ? source : ts.sys.readFile(file));
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([path], options, host));
  return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
}

test('this version has a folder', () => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect(releases).toContain(version.replace(/\.\d+$/, ''));
});

test.for(releases)(
  'the tools, commands and settings of %s are all still there, and take what they took',
  async (release) => {
    const today = await promises(root);
    expect(linesOf(release, 'promises.txt').filter((promise) => !isKept(promise, today))).toEqual([]);
  },
);

test.for([
  ['a takes object, needs b', true],
  ['a takes object', true],
  ['a takes object, needs b, needs c', false],
  ['a takes object, minProperties 1, needs b', false],
  ['a takes string', false],
])('that a is an object which needs b is kept by "%s": %s', ([sentence, kept]) => {
  expect(isKept('a takes object, needs b', [sentence])).toBe(kept);
});

test.for(releases)('a program that was written against the API of %s compiles against this one', (release) => {
  const names = linesOf(release, 'muster.d.ts').flatMap((line) => /^export \w+ (\w+)/.exec(line)?.[1] ?? []);
  const complaints = complaintsAbout(`
    import type { ${names.join(', ')} } from '../../../src/api/muster';
    import type { MusterApi as Released } from './${release}/muster';
    declare const today: MusterApi;
    const released: Released = today;
    // @ts-expect-error The types were found, and are not taken for any.
    const other: Released & { version: 0 } = today;
  `);
  expect(complaints).toEqual([]);
});
