import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TeamStore } from '../../../src/engine/storage/store';
import { startRig } from '../../support/rig.mjs';
import { leasesIn, segmentsIn } from '../journal/journals.mjs';
import { note, notesIn, windowWith } from './windows.mjs';

test('the newest team is selected until the user picks another, and a deleted pick falls back', async () => {
  const rig = await startRig();
  const older = await rig.goal('older');
  const newer = await rig.goal('newer', { newTeam: true });
  expect(rig.teams.selected).toBe(newer);

  rig.teams.select(older);
  expect(rig.teams.current).toBe(older);
  await rig.teams.delete(older);

  expect(rig.teams.selected).toBe(newer);
  expect(older.closed.aborted).toBe(true);
  expect(readdirSync(rig.storage)).toEqual([newer.id]);
});

test('teams that are made in the same millisecond still sort by age', () => {
  const store = new TeamStore('', { now: () => 0, settings: () => ({ budget: {} }) });
  const ids = Array.from({ length: 20 }, () => store.draft('crew', 'user').state.id);
  expect(ids.toSorted()).toEqual(ids);
});

test('an archived team is found by id and can be read, with no lease and no new segment', async () => {
  const { rig, id, folder } = await windowWith(['one']);
  await rig.ok('team_shutdown');
  expect((await rig.refused('list_teammates')).code).toBe('NO_TEAM');
  await rig.teams.reopen(id);
  expect(leasesIn(folder)).toEqual([]);

  const again = await rig.restart();
  expect(again.teams.all()).toEqual([]);
  const [team, same] = await Promise.all([again.teams.find(id), again.teams.find(id)]);
  await again.teams.reopen(id, { force: true });

  expect(same).toBe(team);
  expect(notesIn(team)).toEqual(['one']);
  await again.ok('list_teammates', {}, { team: id });
  expect((await again.refused('send_message', note('no'), { team: id })).code).toBe('READ_ONLY');
  expect([...segmentsIn(folder), ...leasesIn(folder)]).toEqual(['000001.jsonl']);
});

test('a team that a crash left archived but unmarked is shelved at the next start', async () => {
  const { rig, id, folder } = await windowWith([]);
  await rig.ok('team_shutdown');
  await rig.teams.close();
  rmSync(join(folder, 'archived'));

  const again = await rig.restart();

  expect(again.teams.get(id).whyReadOnly).toEqual({ kind: 'archived' });
  expect(existsSync(join(folder, 'archived'))).toBe(true);
  expect(leasesIn(folder)).toEqual([]);
});

test('an unknown id is refused with the known ones, and makes no team', async () => {
  const { rig, id } = await windowWith([]);
  const refusal = { code: 'NO_TEAM', message: expect.stringContaining(id) };
  await expect(rig.teams.find('other')).rejects.toMatchObject(refusal);
  await expect(rig.teams.reopen('other')).rejects.toMatchObject(refusal);
  expect(rig.teams.all()).toHaveLength(1);
  expect(readdirSync(rig.storage)).toEqual([id]);
});
