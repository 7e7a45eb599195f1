import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exclusively } from '../../../src/workspace/exclusively';
import { scratchFolder } from '../../support/rig.mjs';
import { withChange, write } from '../merging/workshop.mjs';

test('an Apply waits for the process that is applying to the same repository', async () => {
  const shop = await withChange([write('new', 'text')]);
  const lock = join(shop.root, '.git/muster-apply');
  let applied;

  await exclusively(lock, 0, async () => {
    applied = shop.review.apply();
    await expect(exclusively(lock, 500, async () => undefined)).rejects.toThrow('is still writing');
    expect(existsSync(join(shop.root, 'new'))).toBe(false);
  });

  expect(await applied).toBe(1);
  expect(existsSync(`${lock}.lock`)).toBe(false);
});

test('the lock of a process that was killed holds nobody up', async () => {
  const lock = join(scratchFolder(), 'apply');
  const holder = spawn('sleep', ['60']);
  mkdirSync(`${lock}.lock`);
  writeFileSync(`${lock}.holder`, `${holder.pid} ${hostname()}`);
  await expect(exclusively(lock, 0, async () => 'done')).rejects.toThrow(`${lock}.lock`);

  holder.kill('SIGKILL');
  await once(holder, 'exit');

  expect(await exclusively(lock, 0, async () => 'done')).toBe('done');
});
