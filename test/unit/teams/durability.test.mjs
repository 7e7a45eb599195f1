import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRig } from '../../support/rig.mjs';
import { contentOf, leasesIn, read, watchedDisk } from '../journal/journals.mjs';
import { note, notesIn, whenTeams, windowWith } from './windows.mjs';

test('a reply, a read, a refusal and a listener all wait for the sync of the state they saw', async () => {
  const disk = watchedDisk();
  const { rig, folder } = await windowWith([], { disk });
  const heard = [];
  rig.team.onCommit(() => heard.push('listener'));
  const held = disk.hold('sync');
  const calls = [rig.ok('team_task_create', { subject: 'one' }).then(() => heard.push('reply'))];
  await held.reached;
  calls.push(
    rig.ok('team_task_get', { task_id: 'task-1' }).then(() => heard.push('read')),
    rig.refused('team_task_get', { task_id: 'task-2' }).then(() => heard.push('refusal')),
  );

  await read(folder);
  expect(heard).toEqual([]);
  held.release();
  await Promise.all(calls);
  expect(heard.sort()).toEqual(['listener', 'read', 'refusal', 'reply']);
});

test('concurrent calls are decided in order and share a sync, and a read needs none', async () => {
  const disk = watchedDisk();
  const { rig } = await windowWith([], { disk });
  const notes = Array.from({ length: 200 }, (_, n) => `note ${n}`);
  disk.steps.length = 0;

  await Promise.all(notes.map((content) => rig.ok('send_message', note(content))));
  await rig.ok('team_task_list');

  expect(disk.steps.filter((step) => step === 'sync').length).toBeLessThanOrEqual(2);
  expect(notesIn((await rig.restart()).team)).toEqual(notes);
});

test.each(['write', 'sync'])('a failed %s stops the team, and reopening has all that was confirmed', async (step) => {
  const disk = watchedDisk();
  const { rig, id } = await windowWith(['kept'], { disk });
  const before = rig.team;
  disk.fail(step);

  const error = await rig.refused('send_message', note('unknown'));
  expect(error).toEqual({ code: 'STORAGE', message: expect.stringMatching(/no space left.*Reopen Team/) });
  expect(before.whyReadOnly.kind).toBe('failed');
  await whenTeams(rig, (teams) => teams.get(id) !== before);
  expect((await rig.teams.reopen(id)).whyReadOnly.kind).toBe('failed');
  disk.before = {};
  expect((await rig.refused('send_message', note('refused'))).code).toBe('STORAGE');
  expect((await rig.refused('list_teammates')).code).toBe('STORAGE');

  await rig.teams.reopen(id);
  await rig.ok('send_message', note('next'));
  expect(notesIn(rig.team)).toEqual(step === 'write' ? ['kept', 'next'] : ['kept', 'unknown', 'next']);
});

test('a team that is reopened the moment it fails stays open', async () => {
  const disk = watchedDisk();
  const { rig, id } = await windowWith([], { disk });
  // A long history makes the failed team's own rereading slow.
  await Promise.all(Array.from({ length: 20 }, () => rig.ok('send_message', note('x'.repeat(200_000)))));
  disk.fail('write');
  await rig.refused('send_message', note('unknown'));
  disk.before = {};

  const team = await rig.teams.reopen(id);
  await rig.ok('send_message', note('next'));
  expect(await rig.teams.reopen(id)).toBe(team);
});

test('a refused first call leaves no team on disk', async () => {
  const rig = await startRig();
  await rig.refused('team_create', { team_name: 'crew', members: [{ name: 'no spaces' }] });
  await rig.ok('resolve_model', { model_name: 'scripted' });
  expect(readdirSync(rig.storage)).toEqual([]);
  expect(rig.teams.all()).toEqual([]);
});

test('a first call on a full disk can be made again, and what it left is neither shown nor added to', async () => {
  const disk = watchedDisk();
  const rig = await startRig({ disk });
  disk.fail('write');
  expect((await rig.refused('team_create', { team_name: 'first' })).code).toBe('STORAGE');
  const leftover = join(rig.storage, readdirSync(rig.storage)[0]);
  const before = contentOf(leftover);
  disk.before = {};
  await rig.ok('team_create', { team_name: 'second' });

  const again = await rig.restart();
  expect(again.teams.all().map(({ state }) => state.name)).toEqual(['second']);
  expect(contentOf(leftover)).toEqual(before);
});

test('closing a window ends a team that is still being founded', async () => {
  const disk = watchedDisk();
  const rig = await startRig({ disk });
  const held = disk.hold('sync');
  const goal = rig.goal('do it');
  await held.reached;

  const closing = rig.teams.close();
  held.release();
  await closing;

  const team = await goal;
  expect(team.closed.aborted).toBe(true);
  expect(leasesIn(join(rig.storage, team.id))).toEqual([]);
  expect(rig.requests).toEqual([]);
});

test('closing a window ends a team that is still being opened', async () => {
  const disk = watchedDisk();
  const { rig, id, folder } = await windowWith([], { disk });
  disk.fail('sync');
  await rig.refused('send_message', note('unknown'));
  const held = disk.hold('sync');
  const reopening = rig.teams.reopen(id).catch((error) => error.code);
  await held.reached;

  const closing = rig.teams.close();
  held.release();
  await closing;

  expect(leasesIn(folder)).toEqual([]);
  expect(await reopening).toBe('NO_TEAM');
});
