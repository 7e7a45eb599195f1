// Apply and Undo on a disk that is really full. This needs Linux, with user namespaces.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bundleForHost } from '../../scripts/build.mjs';
import { findMountingCommand } from '../stress/repositories/disk.mjs';
import { filesOf, writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { openWorkshop, run } from '../unit/merging/workshop.mjs';

const LINES = Array.from({ length: 20_000 }, (_, index) => `line ${index}\n`).join('');
const MINE = `${LINES}my uncommitted line\n`;

/** The user's line is added at the moment `edited`. Gives what each of the steps has left. */
async function onSmallDisk({ edited, mounted, steps }) {
  const shop = await openWorkshop({ files: { large: LINES, small: 'old\n' } });
  const { root, storage } = shop;
  if (edited === 'before') writeFiles(root, { large: MINE });
  await shop.deliver('ann', run("sed -i '1s/.*/first/' large; echo new > small"));
  await shop.rest();
  await shop.teams.close();
  if (edited === 'after') writeFiles(root, { large: MINE });

  const bundle = join(scratchFolder(), 'host.cjs');
  await bundleForHost(join(import.meta.dirname, 'small-disk-host.mjs'), bundle);
  const command = findMountingCommand();
  expect(command, 'a command that can mount a disk').toBeDefined();
  const settings = { worktreeFolder: shop.settings.worktreeFolder };
  const options = JSON.stringify({ root, storage, settings, mounted: join(root, mounted), steps });
  const [program, ...args] = [...command, process.execPath, bundle, options];
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: Infinity });
  return stdout.trimEnd().split('\n').map(JSON.parse);
}

const oldFiles = () => filesOf(scratchFolder({ large: MINE, small: 'old\n' }));
const newFiles = () => filesOf(scratchFolder({ large: MINE.replace('line 0', 'first'), small: 'new\n' }));

test.for(['before', 'after'])('a full disk changes nothing, with a line added %s the team started', async (edited) => {
  const full = (action) => [0, 8192, 40_000, 180_000].map((bytesLeft) => ({ action, bytesLeft }));
  const steps = [...full('apply'), { action: 'apply' }, ...full('undoApply'), { action: 'undoApply' }];
  const outcomes = await onSmallDisk({ edited, mounted: '.', steps });

  const refused = (files) => Array(4).fill([expect.stringMatching(/^Nothing was changed\./), files]);
  expect(outcomes.map(({ refusal, files }) => [refusal, files])).toEqual([
    ...refused(oldFiles()),
    [undefined, newFiles()],
    ...refused(newFiles()),
    [undefined, oldFiles()],
  ]);
});

test('with the git folder on another device, files are staged where git does not see them', async () => {
  const steps = [{ action: 'apply' }, { action: 'undoApply' }];

  expect(await onSmallDisk({ edited: 'after', mounted: '.git', steps })).toEqual([
    { files: newFiles(), status: ' M large\n M small' },
    { files: oldFiles(), status: ' M large' },
  ]);
});
