import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { segmentsIn, watchedDisk } from '../journal/journals.mjs';
import { note, notesIn, whenTeams, windowWith } from './windows.mjs';

test('a second window can read, is offered Take Over, and then the idle first one can only read', async () => {
  const { rig: first, id } = await windowWith(['one']);
  const second = await first.secondWindow();

  expect((await second.ok('read_inbox', { agent_name: 'user' })).messages).toHaveLength(1);
  expect(await second.refused('send_message', note('no'))).toEqual({
    code: 'READ_ONLY',
    message: expect.stringContaining('Take Over'),
  });
  await expect(second.teams.delete(second.team)).rejects.toMatchObject({ code: 'READ_ONLY' });
  await first.ok('send_message', note('two'));

  await second.teams.reopen(id, { force: true });
  await second.ok('send_message', note('three'));
  await whenTeams(first, (teams) => teams.get(id).whyReadOnly?.kind === 'elsewhere');

  expect(notesIn(second.team)).toEqual(['one', 'two', 'three']);
  expect((await first.refused('send_message', note('no'))).code).toBe('READ_ONLY');
});

test('a call that a takeover cuts off has an unknown outcome, and the old window forgets it', async () => {
  const disk = watchedDisk();
  const { rig: first, id } = await windowWith(['one'], { disk });
  const second = await first.secondWindow({ disk: watchedDisk() });
  const old = first.team;
  const held = disk.hold('write');
  const late = first.refused('send_message', note('late'));
  await held.reached;

  await second.teams.reopen(id, { force: true });
  held.release();

  expect(await late).toEqual({ code: 'STORAGE', message: expect.stringContaining('whether the call took effect') });
  await whenTeams(first, (teams) => teams.get(id) !== old);
  expect([first.team, second.team].map(notesIn)).toEqual([['one'], ['one']]);
});

test("a closed window's team is taken over by itself", async () => {
  const { rig: first, id } = await windowWith(['one']);
  const second = await first.secondWindow();
  await first.ok('send_message', note('two'));
  await first.teams.close();

  await whenTeams(second, (teams) => !teams.get(id).whyReadOnly);
  expect(notesIn(second.team)).toEqual(['one', 'two']);
});

test('a team that its owner archives is archived in the other window, which claims nothing', async () => {
  const { rig: first, id, folder } = await windowWith([]);
  const second = await first.secondWindow();
  await first.ok('team_shutdown');

  await whenTeams(second, (teams) => teams.get(id).whyReadOnly?.kind === 'archived');
  expect(segmentsIn(folder)).toEqual(['000001.jsonl']);
});

test('a team that its owner deletes leaves the other window too', async () => {
  const { rig: first, folder } = await windowWith([]);
  const second = await first.secondWindow();
  await first.teams.delete(first.team);

  await whenTeams(second, (teams) => teams.all().length === 0);
  expect(existsSync(folder)).toBe(false);
});

test('a team that failed here cannot be deleted once another window runs it', async () => {
  const disk = watchedDisk();
  const { rig: first } = await windowWith([], { disk });
  disk.fail('write');
  await first.refused('send_message', note('unknown'));
  const second = await first.secondWindow({ disk: watchedDisk() });

  await expect(first.teams.delete(first.team)).rejects.toMatchObject({ code: 'READ_ONLY' });
  await second.ok('send_message', note('fine'));
});
