// What a member's terminal shows.
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { MemberDisplay } from '../../../src/editor/views/terminal/member-display.lazy';
import { outputSoFar } from '../../../src/tools/definitions/command-tool';
import { call } from '../../support/script.mjs';
import { annCalls, openTeam } from '../../support/stage.mjs';

/** Gives a function that draws ann's terminal again, and gives all its rows. */
function screenOf({ muster, team }, columns = 60) {
  const display = new MemberDisplay(muster.builtInTools);
  const ann = team.state.members.get('ann');
  const logged = [];
  return () => {
    const { log, live } = display.next(team, ann, { columns, output: outputSoFar(ann.openCalls[0]) });
    logged.push(...log);
    return [...logged, ...live].map((row) => stripVTControlCharacters(row).trimEnd());
  };
}

const run = (command) => call('run_command', { command });
const options = { settings: { permissions: 'auto' } };

test("a command's JSON and a failure are shown, and a team tool's JSON is not", async () => {
  const calls = [run(`printf '{"%s":1}' ok`), run(`printf '{"%s":1}' bad; exit 3`), call('team_task_list')];
  const stage = await annCalls([...calls, run('sleep 60')], options);
  const screen = screenOf(stage);
  await expect.poll(screen, { timeout: 10_000 }).toContain('● run_command sleep 60');
  const rows = screen();
  expect(rows).toEqual(expect.arrayContaining(['  {"ok":1}', '  {"bad":1}', '  [exit code 3]', '● team_task_list']));
  expect(rows.join()).not.toContain('"tasks"');
});

test('the output of a command shows while it runs', async () => {
  const stage = await annCalls(run(String.raw`printf 'one\n10%%\r90%%'; sleep 60`), options);
  await expect.poll(screenOf(stage), { timeout: 10_000 }).toEqual(expect.arrayContaining(['  one', '  90%']));
});

test('the question that waits is shown once, with its choices, and then the next', async () => {
  const stage = await openTeam();
  await stage.send('ann', 'user', 'Indent?', { choices: ['Tabs', 'Spaces'] });
  await stage.send('ann', 'user', 'Port?');
  const screen = screenOf(stage, 120);
  screen();
  expect(screen().slice(0, -1)).toEqual(['', '? ann asks you', '  Indent?', '  1. Tabs', '  2. Spaces', '']);
  await stage.send('user', 'ann', 'Tabs', { reply_to: 'msg-1' });
  expect(screen()).toContain('  Port?');
});

test('a reply breaks between words as it streams, and is shown once although it is interrupted', async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
  const request = await stage.asked('ann');
  const screen = screenOf(stage, 40);
  const words = Array.from({ length: 120 }, (_, n) => `word${n}`);
  const text = words.join(' ');
  const ann = stage.team.state.members.get('ann');
  for (const piece of text.match(/.{1,7}/g)) {
    stage.team.activities.showText(ann, piece);
    screen();
  }
  const shown = () => screen().filter((row) => row.includes('word'));
  expect(shown().join(' ').split(' ')).toEqual(words);
  await stage.team.commit('user', ({ emit }) => emit({ type: 'reply-interrupted', member: request.member, text }));
  expect(shown().join(' ').split(' ')).toEqual(words);
  expect(screen().filter((row) => row.length >= 40)).toEqual([]);
});
