// Each lazy bundle has a copy of all that it imports, which tests on the source cannot see.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildPrograms, bundleForHost, SHIPPED } from '../../scripts/build.mjs';
import { root } from '../../scripts/project.mjs';

const MODULES = ['expected-error', 'team/model/refusal', 'workspace/workspace', 'models/port', 'git/git'];
const folder = mkdtempSync(join(tmpdir(), 'muster-bundles-'));
const load = (name) => createRequire(import.meta.url)(join(folder, name));
let here;
let there;

beforeAll(async () => {
  const entry = join(folder, 'entry.mjs');
  writeFileSync(entry, MODULES.map((path) => `export * from ${JSON.stringify(join(root, 'src', path))};`).join('\n'));
  await Promise.all([
    bundleForHost(entry, join(folder, 'here.js'), SHIPPED),
    bundleForHost(entry, join(folder, 'there.js'), { ...SHIPPED, keepNames: true }),
    buildPrograms(folder, /^reviews\.lazy$/),
  ]);
  [here, there] = [load('here.js'), load('there.js')];
});
afterAll(() => rmSync(folder, { recursive: true }));

const kindsOf = (error) =>
  ['ExpectedError', 'Refusal', 'TwofoldRefusal', 'WorkspaceError', 'ModelError', 'GitError'].filter(
    (name) => error instanceof here[name],
  );

test('an error of one bundle is an instance of its class and those above it in another, and of no other', () => {
  const twofold = new there.TwofoldRefusal('LIMIT', { user: 'For the user.', model: 'For a model.' });
  expect(here.Refusal).not.toBe(there.Refusal);
  expect(kindsOf(twofold)).toEqual(['ExpectedError', 'Refusal', 'TwofoldRefusal']);
  expect(kindsOf(new there.Refusal('LIMIT', 'No.'))).toEqual(['ExpectedError', 'Refusal']);
  expect(kindsOf(new there.WorkspaceError('LIMIT', 'No.'))).toEqual(['ExpectedError', 'WorkspaceError']);
  expect(kindsOf(new there.ModelError('quota', 'No.'))).toEqual(['ExpectedError', 'ModelError']);
  expect(kindsOf(new there.GitError('No.'))).toEqual(['ExpectedError', 'GitError']);
  expect([new TypeError('No.'), { code: 'LIMIT' }, null, 'No.'].flatMap(kindsOf)).toEqual([]);
  expect(here.toModel(twofold).message).toBe('For a model.');
  expect(here.isBug(twofold)).toBe(false);
});

test('a subclass that states no name is not mistaken for its parent', () => {
  class Nameless extends here.Refusal {}
  expect(new here.Refusal('LIMIT', 'No.')).not.toBeInstanceOf(Nameless);
  expect(new Nameless('LIMIT', 'No.')).toBeInstanceOf(Nameless);
  expect(new Nameless('LIMIT', 'No.')).toBeInstanceOf(there.Refusal);
});

test('the built review takes any foreseen failure of another bundle as its reason to give no verdict', async () => {
  const prepareDespite = (error) => {
    const settings = () => {
      throw error;
    };
    const context = { ports: { settings }, signal: new AbortController().signal };
    return load('reviews.lazy.js').prepareReview(context, { from: 'a', to: 'b' });
  };
  for (const error of [new here.Refusal('MODEL_UNAVAILABLE', 'The cause.'), new here.GitError('The cause.')])
    expect(await prepareDespite(error)).toEqual({ commit: 'b', whyNot: 'The cause.' });
  await expect(prepareDespite(new TypeError('A bug.'))).rejects.toThrow('A bug.');
});
