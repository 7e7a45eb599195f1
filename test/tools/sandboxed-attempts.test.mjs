import { expect, test } from 'vitest';
import { attempting, changesIn, preferring } from '../support/attempts.mjs';
import { sandboxRuntime } from '../support/sandbox.mjs';
import { startAttempts } from '../unit/attempts/attempting.mjs';
import { run } from '../unit/merging/workshop.mjs';

test('in the sandbox, attempts and their judge ask nothing, and the judge can try each change', async () => {
  const tryOut = ({ tree }) => run(`git read-tree --reset -u ${tree} && ls *.md`);
  const judge = (seen) => (seen.step > 0 ? preferring('good')(seen) : changesIn(seen).map(tryOut));
  const rig = await startAttempts(
    ['fair', 'good'].map((word) => attempting(run(`echo ${word} > ${word}.md`))),
    { others: { judge }, settings: { permissions: 'sandbox' }, surroundings: { runtime: await sandboxRuntime() } },
  );
  await rig.finished();
  const { results } = rig.requestsOf('muster.judge-1').at(-1);
  expect(results.map(({ output }) => output).sort()).toEqual(['fair.md\n[exit code 0]', 'good.md\n[exit code 0]']);
  expect([await rig.changed(), rig.state.approvalCount]).toEqual([['good.md'], 0]);
});
