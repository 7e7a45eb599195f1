import { expect, test } from 'vitest';
import { dropLeases } from '../stress/processes.mjs';
import { git, initRepository } from '../support/repository.mjs';
import { scratchFolder, startRig } from '../support/rig.mjs';
import { bundleHost, startHost } from './hosts.mjs';

test("a kill in mid-review loses no verdict, sends no finding twice, and merges nothing of the reviewer's", async () => {
  const root = initRepository(scratchFolder({ a: 'a\n' }));
  const storage = scratchFolder();
  const folders = { root, storage, worktreeFolder: scratchFolder() };
  const bundle = await bundleHost('reviewing-host.mjs');

  const cuts = [];
  let ending;
  do {
    const host = startHost(bundle, { ...folders, cuts });
    for await (const cut of host.facts) cuts.push(cut);
    ending = await host.ended;
    dropLeases(storage);
  } while (ending === 'SIGKILL');
  expect([ending, cuts]).toEqual([0, ['review-started', 'worktree-moving', 'call-started', 'review-ended']]);

  const { reviews, messages, result, goals } = (await startRig({ root, storage })).team.state;
  expect(reviews.map(({ reviewer, verdict }) => [reviewer, verdict.findings.length])).toEqual([
    ['muster.reviewer-1', 1],
    ['muster.reviewer-2', 0],
  ]);
  expect(messages.filter(({ to, content }) => to === 'lead' && content.includes('Not met: Write b'))).toHaveLength(1);
  expect([reviews[1].commit, goals[0].report]).toEqual([result.tip, 'It is mended.']);
  expect(git(root, 'diff', '--name-only', 'HEAD', result.tip)).toBe('b');
});
