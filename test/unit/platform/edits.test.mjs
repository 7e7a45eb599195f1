// The file tools as they are built for Windows, on a disk that holds each file for a moment as a virus scanner does.
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { filesOf } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

const PROGRAM = `
const files = require('node:fs/promises');
let calls = 0;
for (const name of ['rename', 'unlink']) {
  const real = files[name];
  const held = () => Promise.reject(Object.assign(new Error('held'), { code: 'EPERM' }));
  files[name] = (...args) => (++calls % 3 === 0 ? real(...args) : held());
}
const { planWrite, planMove, planDelete } = require(process.argv[1]);
const editor = { encode: async (text) => Buffer.from(text), hasUnsavedChanges: async () => false };
const at = (path) => ({ path, file: require('node:path').resolve(path) });
const plans = [
  () => planWrite(editor, at('new'), 'written'),
  () => planMove(editor, at('old'), at('moved')),
  () => planDelete(editor, at('junk')),
  () => planWrite(editor, at('aux.js'), ''),
  () => planMove(editor, at('new'), at('nul')),
];
(async () => {
  for (const plan of plans) await plan().then((edit) => edit.apply()).catch(({ message }) => console.log(message));
})();`;

test('on Windows, edits wait for a file that is held, and refuse a reserved name', () => {
  const cwd = realpathSync(scratchFolder({ old: 'kept', junk: '' }));
  const outfile = join(scratchFolder(), 'edits.cjs');
  const define = { 'process.platform': '"win32"' };
  buildSync({ entryPoints: ['src/workspace/edits.ts'], bundle: true, platform: 'node', define, outfile });

  const refusals = execFileSync(process.execPath, ['-e', PROGRAM, outfile], { cwd, encoding: 'utf8' });

  expect(refusals.trim().split('\n')).toEqual([
    expect.stringContaining('Windows reserves the name "aux.js"'),
    expect.stringContaining('Windows reserves the name "nul"'),
  ]);
  expect(Object.keys(filesOf(cwd)).sort()).toEqual(['moved', 'new']);
});
