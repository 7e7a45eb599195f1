import { expect, test } from 'vitest';
import { dropLeases } from '../stress/processes.mjs';
import { git, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { bundleHost, startHost } from './hosts.mjs';

test('attempts go on after a kill at any stage, with one judge and one merged change', async () => {
  const folders = { root: initRepository(scratchFolder({ 'a.txt': 'a\n' })), storage: scratchFolder() };
  const bundle = await bundleHost('attempts-host.mjs');
  const cuts = [];
  let ending;
  do {
    dropLeases(folders.storage);
    const host = startHost(bundle, { ...folders, cuts });
    for await (const fact of host.facts) cuts.push(fact);
    ending = await host.ended;
  } while (ending === 'SIGKILL');

  expect(ending).toBe(0);
  expect(cuts.pop()).toMatchObject({
    attempts: [
      { status: 'chosen', assessment: 'It misses a case.' },
      { status: 'not-chosen', hasChange: true },
      { status: 'dropped' },
    ],
    members: ['lead', 'attempt-1', 'attempt-2', 'attempt-3', 'muster.judge-1'],
    reports: [expect.stringContaining('attempt-2 is merged'), expect.stringContaining('attempt-1 is merged')],
  });
  expect(cuts).toEqual(expect.arrayContaining(['comparison-started in goal 1', 'attempt-chosen in goal 2']));
  expect(git(folders.root, 'status', '--short')).toBe('?? one');
});
