import { expect, test } from 'vitest';
import { plainFiles } from '../../../src/app/surroundings';
import { call } from '../../support/script.mjs';
import { openStage } from '../../support/stage.mjs';

const read = (path) => call('read_file', { path });
const run = (command) => call('run_command', { command });
const edit = (old_text, new_text) => call('edit_file', { path: 'a', old_text, new_text });

/** Reading a file ends only when the test lets it. */
function slowEditor() {
  const waiting = new Map();
  const decode = (bytes) =>
    new Promise((resolve) => waiting.set(String(bytes), () => resolve(plainFiles.decode(bytes))));
  return { decode, waiting, begun: (count) => expect.poll(() => waiting.size, { interval: 5 }).toBe(count) };
}

async function annAtWork(options) {
  const settings = { permissions: 'auto', isolation: 'shared', resume: 'always' };
  const stage = await openStage({ files: { a: 'A', b: 'B', c: 'C' }, settings, ...options });
  await stage.ok('team_create', { team_name: 'crew', members: [{ name: 'ann' }] });
  await stage.add({ owner: 'ann' });
  return stage;
}

const outputsFor = async (stage) => (await stage.asked('ann')).results.map(({ output }) => output);

test('reads run side by side, their results keep their order, and what comes next waits for them', async () => {
  const { decode, waiting, begun } = slowEditor();
  const stage = await annAtWork({ editor: { decode } });
  await stage.say('ann', [read('a'), read('none'), read('b'), run('printf new > c'), read('c')]);
  await begun(2);
  waiting.get('B')();
  expect(stage.read('c')).toBe('C');
  waiting.get('A')();
  await begun(3);
  waiting.get('new')();

  expect(await outputsFor(stage)).toEqual([
    '1\tA',
    expect.stringMatching(/^NOT_FOUND/),
    '1\tB',
    '[exit code 0]',
    '1\tnew',
  ]);
});

test('reads that a restart has cut off are made again, and each gets one result', async () => {
  const { decode, waiting, begun } = slowEditor();
  const stage = await annAtWork({ editor: { decode } });
  await stage.say('ann', [read('a'), read('b'), read('c')]);
  await begun(3);
  for (const text of ['A', 'C']) waiting.get(text)();
  await stage.until(({ members }) => members.get('ann').openCalls.length === 2);

  expect(await outputsFor(await stage.restart({ editor: {} }))).toEqual(['1\tA', '1\tB', '1\tC']);
});

test('after an edit has failed, other edits are made, and commands and the completion are skipped', async () => {
  const stage = await annAtWork();
  const complete = call('team_task_update', stage.change('task-1', 'complete', { result: 'Done.' }));
  await stage.say('ann', [edit('none', 'x'), edit('A', 'edited'), run('rm b'), complete]);

  const skipped = expect.stringMatching(/^CANCELLED: .*skipped, because edit_file failed/);
  expect((await outputsFor(stage)).slice(2)).toEqual([skipped, skipped]);
  expect([stage.read('a'), stage.read('b'), stage.task('task-1').status]).toEqual(['edited', 'B', 'in_progress']);
});

test('a move that has failed counts as an edit, also through other_tool', async () => {
  const stage = await annAtWork();
  await stage.say('ann', [call('other_tool', { name: 'move_file', args: ['a', 'b'] }), run('rm a')]);
  expect((await outputsFor(stage))[1]).toContain('because move_file failed');
});

test('after a command has failed, other commands run, and only the completion is skipped', async () => {
  const stage = await annAtWork();
  const complete = call('team_task_update', stage.change('task-1', 'complete', { result: 'Done.' }));
  await stage.say('ann', [run('false'), run('echo lint'), complete]);

  expect(await outputsFor(stage)).toEqual([
    '[exit code 1]',
    'lint\n[exit code 0]',
    expect.stringContaining('because run_command failed'),
  ]);
});
