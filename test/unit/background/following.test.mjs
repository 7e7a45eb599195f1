import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedStorage } from '../../../src/app/shared-storage';
import { commandSurroundings } from '../../../src/app/surroundings';
import { encodeLine } from '../../../src/journal/lines';
import { JournalTail } from '../../../src/journal/tail';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { segmentsIn } from '../journal/journals.mjs';
import { note, notesIn, whenTeams, windowWith } from '../teams/windows.mjs';

const hasNote = (id, content) => (teams) => notesIn(teams.get(id)).includes(content);

test('a window follows a team in the background and claims nothing, until that process ends', async () => {
  const { rig: background, id, folder } = await windowWith(['one'], { runner: 'background' });
  const window = await background.secondWindow({ runner: 'window' });
  const followed = window.team;
  const heard = [];
  followed.onCommit((events) => heard.push(...events.map(({ type }) => type)));

  await background.ok('send_message', note('two'));
  await whenTeams(window, hasNote(id, 'two'));

  expect(followed.state).toEqual(background.team.state);
  expect(heard).toContain('message-sent');
  expect((await window.refused('send_message', note('no'))).message).toContain(`background, as process ${process.pid}`);
  expect(segmentsIn(folder)).toEqual(['000001.jsonl']);

  await background.teams.close();
  await whenTeams(window, (teams) => !teams.get(id).restriction);
  await window.ok('send_message', note('three'));
});

test('a command reads a team from owner to owner, and claims it only when asked to', async () => {
  const { rig: first, id, folder } = await windowWith(['one']);
  const command = await first.secondWindow({ runner: 'command' });
  const followed = command.team;

  await first.teams.close();
  await whenTeams(command, () => followed.restriction.kind === 'unclaimed');
  expect(segmentsIn(folder)).toHaveLength(1);
  const second = await first.secondWindow();
  await second.ok('send_message', note('two'));
  await whenTeams(command, hasNote(id, 'two'));

  expect(command.team).toBe(followed);
  await command.teams.reopen(id, { force: true });
  await command.ok('send_message', note('three'));
  await whenTeams(second, hasNote(id, 'three'));
  expect(second.team.restriction.owner.runner).toBe('command');
});

test('half a line is read once it is whole, and a record that a new owner has fenced off rewinds the reader', async () => {
  const { rig, folder } = await windowWith(['one']);
  await rig.teams.close();
  const file = join(folder, '000001.jsonl');
  const stored = readFileSync(file, 'utf8');
  const seq = stored.split('\n').length - 1;
  const line = encodeLine({ seq, batch: seq, commit: 'late' });
  const tail = new JournalTail(folder);
  const read = [];
  await tail.read(() => undefined);

  appendFileSync(file, line.slice(0, 30));
  await tail.read((commit) => read.push(commit));
  expect(read).toEqual([]);
  appendFileSync(file, line.slice(30));
  await tail.read((commit) => read.push(commit));
  expect(read).toEqual(['late']);

  const previous = { segment: 1, length: Buffer.byteLength(stored) };
  appendFileSync(join(folder, '000002.jsonl'), encodeLine({ format: 2, previous }));
  expect(await tail.read(() => undefined)).toEqual({ kind: 'rewound' });
});

test('each face keeps its teams in its own place, and lists those that the other adds while it is open', async () => {
  const [root, env] = [scratchFolder(), { XDG_STATE_HOME: scratchFolder() }];
  const window = await startRig({ root, surroundings: { shared: sharedStorage(root, env) } });
  const command = await startRig({ root, surroundings: commandSurroundings(root, env) });
  const places = [window.storage, sharedStorage(root, env).teams];

  const created = await Promise.all([window, command].map((rig) => rig.ok('team_create', { team_name: 'crew' })));
  await Promise.all([window, command].map((rig) => whenTeams(rig, (teams) => teams.all().length === 2)));

  const ids = created.map(({ team }) => team.id);
  expect(ids.map((id) => window.teams.folderOf(id))).toEqual(ids.map((id, index) => join(places[index], id)));
  await command.teams.close();
  await whenTeams(window, (teams) => teams.all().every(({ restriction }) => !restriction));
  expect(segmentsIn(join(places[1], ids[1]))).toHaveLength(2);
});

test('a team at work goes on when a window takes it over, and is paused when its process just ends', async () => {
  const background = await startRig({ runner: 'background', script: () => new Promise(() => undefined) });
  await background.goal('work');
  const { id } = background.team;
  const window = await background.secondWindow({ runner: 'window' });

  expect((await window.teams.reopen(id, { force: true })).state.pause).toBeUndefined();

  const command = await window.secondWindow({ runner: 'command', settings: { resume: 'always' } });
  await command.teams.reopen(id, { force: true });
  await command.teams.close();
  await whenTeams(window, (teams) => !teams.get(id).restriction && teams.get(id).state.pause);
  expect(window.team.state.pause.cause).toBe('restart');
});
