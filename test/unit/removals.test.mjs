// How the stress run takes a safeguard out. Whether each of its removals still fits is that run's own to say.
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { removing } from '../stress/removals.mjs';
import { scratchFolder } from '../support/rig.mjs';

/** The steps that a small program takes, once it has been bundled without `code`. */
async function stepsWithout(code) {
  const file = join(scratchFolder({ 'save.ts': "step('write'); step('sync'); step('close');" }), 'save.ts');
  const plugins = [removing({ file, code, instead: '' })];
  const { outputFiles } = await build({ entryPoints: [file], bundle: true, write: false, plugins });
  const steps = [];
  runInNewContext(outputFiles[0].text, { step: (name) => steps.push(name) });
  return steps;
}

test('a bundle lacks the safeguard that is removed, and nothing else', async () => {
  expect(await stepsWithout("step('sync');")).toEqual(['write', 'close']);
});

test.for([
  ["step('lock');", '0 times'],
  ['step', '3 times'],
])('the removal of %s is refused, since that stands there %s', async ([code, times]) => {
  await expect(stepsWithout(code)).rejects.toThrow(times);
});
