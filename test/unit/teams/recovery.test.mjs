import { appendFileSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeLine, FORMAT } from '../../../src/journal/lines';
import { startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { contentOf, watchedDisk } from '../journal/journals.mjs';
import { damage, note, notesIn, windowWith } from './windows.mjs';

async function damagedWindow(text, options) {
  const { rig, id, folder } = await windowWith(['first', 'second', 'third'], options);
  const file = damage(folder, text);
  return { rig: await rig.restart(), id, folder, file };
}

test('a torn tail is announced, and the team goes on', async () => {
  const { rig, id, folder } = await windowWith(['one']);
  await rig.teams.close();
  appendFileSync(join(folder, '000001.jsonl'), '{"crc":"12');
  const again = await startRig();
  const tears = [];
  again.teams.onTornTail(({ team, torn }) => tears.push({ id: team.id, ...torn }));
  renameSync(folder, join(again.storage, id));

  await again.teams.load();
  await again.ok('send_message', note('two'));

  expect(tears).toMatchObject([{ id, kind: 'torn', line: 5 }]);
  expect(notesIn(again.team)).toEqual(['one', 'two']);
});

test('a damaged team is read-only, names file and line, and is repaired on a copy', async () => {
  const { rig, id, folder, file } = await damagedWindow('second');
  const { code, message } = await rig.refused('send_message', note('no'), { team: id });
  expect(code).toBe('READ_ONLY');
  expect(message).toContain(`line 5 of ${file}`);
  expect(message).toContain('Repair Team');
  const before = contentOf(folder);

  const [repair, twice] = await Promise.allSettled([rig.teams.repair(rig.team), rig.teams.repair(rig.team)]);
  await rig.ok('send_message', note('next'));

  expect(twice.reason.code).toBe('NO_TEAM');
  expect(rig.teams.selected).toBe(repair.value);
  const again = await rig.restart();
  expect(again.teams.all().map(notesIn)).toEqual([['first', 'next']]);
  expect((await again.teams.find(id)).whyReadOnly.kind).toBe('damaged');
  expect(contentOf(folder)).toEqual(before);
});

test('a repaired team does not repeat a command by itself, even if it resumes always', async () => {
  const rig = await startRig({
    settings: { permissions: 'auto', resume: 'always' },
    script: ({ step }) => (step === 0 ? call('run_command', { command: 'echo ran >> log' }) : 'Done.'),
  });
  const { id } = await rig.goal('run it');
  await rig.rest();
  damage(join(rig.storage, id), 'call-started');
  const again = await rig.restart();

  const { state } = await again.teams.repair(again.team);

  expect(state.pause).toEqual({ cause: 'restart', detail: expect.stringContaining('may repeat work') });
  expect(state.roster[0].openCalls).toMatchObject([{ name: 'run_command', started: false }]);
});

test('a repair on a full disk says so, leaves no copy, and can be made again', async () => {
  const disk = watchedDisk();
  const { rig, id } = await damagedWindow('second', { disk });
  disk.fail('write');
  await expect(rig.teams.repair(rig.team)).rejects.toMatchObject({
    code: 'STORAGE',
    message: expect.stringMatching(/no space left.*repair again/),
  });
  expect(readdirSync(rig.storage)).toEqual([id]);

  disk.before = {};
  expect(notesIn(await rig.teams.repair(rig.team))).toEqual(['first']);
});

test('repair is refused for a sound team, and where nothing comes before the damage', async () => {
  const { rig: sound } = await windowWith([]);
  await expect(sound.teams.repair(sound.team)).rejects.toThrow('nothing to repair');

  const { rig, id } = await damagedWindow('format');
  await expect(rig.teams.repair(rig.team)).rejects.toThrow('Restore that file');
  expect(readdirSync(rig.storage)).toEqual([id]);
});

test('bad teams are each shown with their fault, and hide no other', async () => {
  const { rig, id } = await windowWith(['one']);
  const plant = (name, content) => {
    mkdirSync(join(rig.storage, name));
    writeFileSync(join(rig.storage, name, '000001.jsonl'), content);
  };
  const commit = { at: 0, by: 'lead', events: [{ type: 'turn-started', member: 'nobody' }] };
  plant('garbage', 'not a journal\n');
  plant('newer', encodeLine({ format: FORMAT + 1 }));
  plant('senseless', encodeLine({ format: 1 }) + encodeLine({ seq: 1, batch: 1, commit }));
  mkdirSync(join(rig.storage, 'unreadable', '000001.jsonl'), { recursive: true });
  mkdirSync(join(rig.storage, 'empty'));
  writeFileSync(join(rig.storage, '.DS_Store'), '');

  const again = await rig.restart();

  expect(Object.fromEntries(again.teams.all().map((team) => [team.id, team.whyReadOnly?.kind ?? 'fine']))).toEqual({
    [id]: 'fine',
    garbage: 'damaged',
    newer: 'newer',
    senseless: 'damaged',
    unreadable: 'failed',
  });
  expect(again.teams.current.id).toBe(id);
  expect((await again.refused('list_teammates', {}, { team: 'newer' })).message).toContain('Update Muster');
  await again.ok('send_message', note('two'));
});
