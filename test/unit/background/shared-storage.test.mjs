import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addConsents, consentsIn, transientMemory } from '../../../src/app/memory';
import { sharedStorage } from '../../../src/app/shared-storage';
import { stateFolder } from '../../../src/platform/folders';
import { commandSurroundings } from '../../../src/app/surroundings';
import { recoverTeams } from '../../../src/app/user-actions/storage';
import { shareAnswers, windowMemory } from '../../../src/app/window-memory';
import { findOrphanedTeams } from '../../../src/engine/storage/locations';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';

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

test("what release 0.1 kept in the editor joins the command's answers once, and the selection stays there", async () => {
  const { memory: shared } = scratchStorage()();
  const editors = transientMemory();
  const commands = { setup: '', check: 'npm test', copyFiles: [] };
  await editors.update('muster.consents', { commands: ['make'], paths: ['docs'], settings: {} });
  await editors.update('muster.recipe', commands);
  await addConsents(shared, { commands: ['cargo test'] });
  const window = windowMemory(editors, shared);

  await shareAnswers(editors, shared);
  expect(consentsIn(window)).toMatchObject({ commands: ['cargo test', 'make'], paths: ['docs'] });
  expect(shared.get('muster.recipe')).toEqual(commands);

  await window.update('muster.consents', undefined);
  await window.update('muster.selectedTeam', 'one');
  await shareAnswers(editors, shared);
  expect(consentsIn(window).commands).toEqual([]);
  expect([editors, shared].map((memory) => memory.get('muster.selectedTeam'))).toEqual(['one', undefined]);
});

test('a command that the user allows in another process is granted to a team that waits for it', async () => {
  const { folder: root, env } = scratchStorage();
  const script = ({ step }) => (step === 0 ? call('run_command', { command: 'touch made' }) : 'Done.');
  const rig = await startRig({ root, script, surroundings: commandSurroundings(root, env) });
  await rig.goal('work');
  await rig.until(({ approvals }) => approvals.size > 0);

  await addConsents(sharedStorage(root, env).memory, { commands: ['touch'] });

  await rig.rest();
  expect(rig.read('made')).toBe('');
});

test("the command's teams of a folder that was moved can be recovered in its new place", async () => {
  const env = { XDG_STATE_HOME: scratchFolder() };
  const parent = scratchFolder({ 'old/a.txt': '' });
  const [old, moved] = [join(parent, 'old'), join(parent, 'new')];
  const command = await startRig({ root: old, surroundings: commandSurroundings(old, env) });
  const { id } = (await command.ok('team_create', { team_name: 'crew' })).team;
  await command.muster.close();
  renameSync(old, moved);
  const shared = sharedStorage(moved, env);
  const window = await startRig({ root: moved, surroundings: { shared } });

  const [orphaned] = await findOrphanedTeams(shared.home, shared.teams);
  await recoverTeams(window.muster, orphaned);

  expect(window.team.id).toBe(id);
  expect(window.teams.folderOf(id)).toBe(join(shared.teams, id));
});
