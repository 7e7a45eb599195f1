import { expect, test } from 'vitest';
import { dropLeases } from '../stress/processes.mjs';
import { filesOf, writeFiles } from '../support/repository.mjs';
import { startRig } from '../support/rig.mjs';
import { inboxOf } from '../../src/team/model/state';
import { openWorkshop, run } from '../unit/merging/workshop.mjs';
import { bundleHost, startHost } from './hosts.mjs';

const PATHS = Array.from({ length: 300 }, (_, index) => `file-${String(index).padStart(3, '0')}`);
const [OLD, NEW] = ['100644 old\n', '100644 new\n'];

/** A closed team whose change rewrites every file. */
async function storedTeam({ isArchived = false, isApplied = false } = {}) {
  const shop = await openWorkshop({ files: Object.fromEntries(PATHS.map((path) => [path, 'old\n'])) });
  await shop.deliver('ann', run('for file in file-*; do echo new > $file; done'));
  await shop.rest();
  const { root, storage, team } = shop;
  if (isApplied) await shop.review.apply();
  if (isArchived) {
    await shop.ok('team_shutdown');
    await expect.poll(() => team.restriction, { timeout: 30_000 }).toEqual({ kind: 'archived' });
  }
  await shop.teams.close();
  const bundle = await bundleHost('applying-host.mjs');
  const settings = { worktreeFolder: shop.settings.worktreeFolder };
  return {
    root,
    /** How many files have each content. */
    tally: () => Object.values(filesOf(root)).reduce((all, one) => ({ ...all, [one]: (all[one] ?? 0) + 1 }), {}),
    async kill(action, renames) {
      expect(await startHost(bundle, { root, storage, settings, team: team.id, action, renames }).ended).toBe(
        'SIGKILL',
      );
      dropLeases(storage);
    },
    async reopen() {
      const reopened = (await startRig({ root, storage, settings })).team;
      await reopened.integration.review.recover();
      return { ...reopened.state.result, told: inboxOf(reopened.state, 'user').all.at(-1).content, team: reopened };
    },
  };
}

test.for([
  ['a live', false],
  ['an archived', true],
])('an Apply of %s team that is killed leaves whole files, and reopening finishes it', async ([, isArchived]) => {
  const stored = await storedTeam({ isArchived });
  await stored.kill('apply', 65);
  expect(stored.tally()).toEqual({ [NEW]: 65, [OLD]: 235 });
  await stored.kill('recover', 35);
  expect(stored.tally()).toEqual({ [NEW]: 100, [OLD]: 200 });

  const { files, told, team } = await stored.reopen();
  expect([stored.tally(), files, told]).toEqual([
    { [NEW]: 300 },
    0,
    'Apply was interrupted, and has now been finished.',
  ]);
  await team.integration.review.undoApply();
  expect(stored.tally()).toEqual({ [OLD]: 300 });
});

test('an Undo that is killed is rolled back around the files that were edited since, through another kill', async () => {
  const stored = await storedTeam({ isApplied: true });
  await stored.kill('undoApply', 65);
  writeFiles(stored.root, { 'file-010': 'mine\n', 'file-070': 'mine\n' });
  await stored.kill('recover', 30);

  const { files, told } = await stored.reopen();
  expect([stored.tally(), files]).toEqual([{ [NEW]: 298, '100644 mine\n': 2 }, 0]);
  expect(told).toMatch(/^Undo Apply was interrupted, and has been rolled back\..*: file-010, file-070\./);
});
