import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sharedStorage, stateFolder } from '../../../src/app/shared-storage';
import { scratchFolder } from '../../support/rig.mjs';

/** Gives a function that opens the same folder's storage, as another process would. */
function scratchStorage() {
  const [folder, env] = [scratchFolder(), { XDG_STATE_HOME: scratchFolder() }];
  return Object.assign(() => sharedStorage(folder, env), { folder, env });
}

test.for([
  ['linux', { HOME: '/home/u' }, '/home/u/.local/state/muster'],
  ['linux', { HOME: '/home/u', XDG_STATE_HOME: 'relative' }, '/home/u/.local/state/muster'],
  ['darwin', { HOME: '/Users/u' }, '/Users/u/Library/Application Support/muster'],
  ['darwin', { HOME: '/Users/u', XDG_STATE_HOME: '/state' }, '/state/muster'],
  ['win32', { LOCALAPPDATA: '/Local' }, '/Local/muster'],
])('on %s with %j the state folder is %s', ([platform, env, folder]) => {
  expect(stateFolder(env, platform)).toBe(folder);
});

test('a link to a folder has its storage, another folder has its own, and reading writes nothing', () => {
  const open = scratchStorage();
  const link = join(scratchFolder(), 'link');
  symlinkSync(open.folder, link);

  expect(sharedStorage(link, open.env).teamPlaces()).toEqual([open().teams]);
  expect(sharedStorage(scratchFolder(), open.env).teams).not.toBe(open().teams);
  expect(open().memory.get('muster.consents')).toBeUndefined();
  expect(existsSync(open().home)).toBe(false);
});

test('two writers lose nothing of each other, under one key or two', async () => {
  const open = scratchStorage();
  const [one, two] = [open().memory, open().memory];
  const add = (memory, item) => memory.change('list', (list = []) => [...list, item]);

  await Promise.all([add(one, 1), add(two, 2), one.update('a', true), add(one, 3), two.update('b', true)]);

  expect(one.get('list').toSorted()).toEqual([1, 2, 3]);
  expect([two.get('a'), one.get('b')]).toEqual([true, true]);
});

test('a running process hears of an answer that another stores', async () => {
  const open = scratchStorage();
  const { memory } = open();
  await memory.update('answer', { is: 'old' });
  expect(memory.get('answer')).toBe(memory.get('answer'));
  const heard = new Promise((resolve) => {
    const watch = memory.onChange(() => resolve(memory.get('answer')));
    onTestFinished(() => watch.dispose());
  });

  await open().memory.update('answer', { is: 'new' });

  expect(await heard).toEqual({ is: 'new' });
});

test('answers that cannot be read grant nothing, and are named and kept when the next is stored', async () => {
  const { memory } = scratchStorage()();
  await memory.update('answer', 'yes');
  writeFileSync(memory.file, '{"answer": "ye');

  expect(memory.get('answer')).toBeUndefined();
  await expect(memory.update('other', 1)).rejects.toThrow(`${memory.file} cannot be read`);
  expect(readFileSync(memory.file, 'utf8')).toBe('{"answer": "ye');
});

test('every editor adds the place of its teams once', async () => {
  const open = scratchStorage();
  const command = open();

  await Promise.all([open().addTeamPlace('/code/teams'), open().addTeamPlace('/insiders/teams')]);
  await open().addTeamPlace('/code/teams');
  await command.addTeamPlace(command.teams);

  expect(command.teamPlaces().toSorted()).toEqual(['/code/teams', '/insiders/teams', command.teams].toSorted());
});
