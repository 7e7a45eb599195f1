import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dropLeases } from '../stress/processes.mjs';
import { filesOf, git, gitStateOf, initRepository, writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { bundleHost, startHost } from './hosts.mjs';

test('a kill before or after any git step, setup or check loses no work and leaves nothing behind', async (t) => {
  const root = initRepository(scratchFolder({ both: 'nobody\n' }));
  writeFiles(root, { mine: 'uncommitted\n' });
  const folders = { root, storage: scratchFolder(), worktreeFolder: scratchFolder() };
  const [files, { refs, ...gitState }] = [filesOf(root), gitStateOf(root)];
  const bundle = await bundleHost('merging-host.mjs');

  const cuts = [];
  for (;;) {
    const host = startHost(bundle, { ...folders, cuts });
    for await (const cut of host.facts) cuts.push(cut);
    const ending = await host.ended;
    if (ending !== 'SIGKILL') {
      expect(ending, cuts.at(-1)).toBe(0);
      break;
    }
    if (!cuts.some((cut) => cut.endsWith('applying'))) expect(filesOf(root), cuts.at(-1)).toEqual(files);
    dropLeases(folders.storage);
  }

  const texts = { ann: 'ann', bob: 'bob', both: 'ann and bob', cy: 'cy', mine: 'uncommitted' };
  expect(filesOf(root)).toEqual(
    filesOf(scratchFolder(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, `${text}\n`])))),
  );
  expect(gitStateOf(root)).toMatchObject({ ...gitState, refs: expect.stringContaining(refs) });
  expect(git(root, 'branch', '--list', 'muster/*').trim()).toBe('muster/crew-task-4');
  expect(git(root, 'show', 'muster/crew-task-4:dee')).toBe('dee');
  expect(readdirSync(folders.worktreeFolder, { recursive: true })).toHaveLength(1);
  for (const step of [
    'read-tree --reset -u',
    'writing both in a worktree',
    'the setup',
    'the check',
    'writing both in the workspace',
    'worktree remove',
  ]) {
    expect(cuts.filter((cut) => cut.includes(step)).length, step).toBeGreaterThan(1);
  }
  await t.annotate(`${cuts.length} kills`);
});
