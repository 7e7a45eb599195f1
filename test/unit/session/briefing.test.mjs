import { describe, expect, test } from 'vitest';
import { commandLines } from '../../../src/hosts/briefing/project-commands';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { contents, openGoal, openStage, openTeam } from '../../support/stage.mjs';

const textOf = ({ messages }) => messages.flatMap(({ role, text }) => (role === 'user' ? text : [])).join('\n');
const timesIn = (request, text) => textOf(request).split(text).length - 1;

test.for([
  ['short', 'Do:\n1. this\n2. that'],
  ['long', `Do:\n1. this\n${'and more '.repeat(3000)}`],
])('each member gets a %s goal once, with its lines, however the team changes', async ([, goal]) => {
  const stage = await openStage();
  await stage.goal(goal);
  await stage.say('lead', call('team_create', { team_name: 'crew', members: [{ name: 'ann', prompt: 'go' }] }));
  const first = await stage.asked('ann');
  await stage.say('lead', call('spawn_teammate', { name: 'bob' }));
  const lead = await stage.asked('lead');
  await stage.answer(first, call('list_files'));
  const ann = await stage.asked('ann');
  expect([lead, ann].map((request) => timesIn(request, 'Do:\n1. this'))).toEqual([1, 1]);
  expect(timesIn(ann, '- bob')).toBe(1);
});

test.for([
  ['', '.venv/bin/python -m pytest -q', '.venv/bin/python -m <module>'],
  ['', 'venv/bin/pytest', 'venv/bin/<tool>'],
  ['uv sync --locked', 'make test', 'uv run <tool>'],
  ['pnpm install', 'npm test', 'pnpm exec <tool>'],
  ['npm ci', 'npm test', 'npx <tool>'],
  ['', 'cargo test', undefined],
])('the setup %j and the check %j show how tools are run: %s', ([setup, check, runner]) => {
  const last = commandLines({ isolation: 'worktree' }, { setup, check, copyFiles: [] }).at(-1);
  expect(last).toBe(runner && `Run the project's tools as: ${runner}`);
});

describe('notes', () => {
  test('a note reaches a working member once, a later one and the user, wakes nobody, and outlasts a restart', async () => {
    const first = await openTeam();
    await first.send('lead', 'ann', 'go');
    const request = await first.asked('ann');
    await first.ok('team_note', { text: 'Tests need\nTZ=UTC.' });
    await first.answer(request, call('team_note', { text: 'Mine.' }));
    await first.say('ann', call('list_files'));
    const ann = await first.asked('ann');
    expect([timesIn(ann, 'by lead: Tests need TZ=UTC.'), timesIn(ann, 'Mine.')]).toEqual([1, 0]);
    expect(first.member('bob').status).toBe('idle');
    expect(contents(first.inbox('user'))).toEqual([
      expect.stringContaining('TZ=UTC'),
      expect.stringContaining('Mine.'),
    ]);

    const stage = await first.restart({ settings: { resume: 'always' } });
    await stage.ok('spawn_teammate', { name: 'cy', prompt: 'go' });
    expect((await stage.asked('cy')).messages[0].text).toMatch(/TZ=UTC\.\n- note-2, by ann: Mine\./);
  });

  test('they are bounded, are not added twice, and cannot pass for mail', async () => {
    const stage = await openTeam();
    expect((await stage.refused('team_note', { text: 'x'.repeat(501) })).code).toBe('LIMIT');
    for (let number = 1; number <= 30; number++) await stage.ok('team_note', { text: `fact ${number}.` });
    expect(await stage.ok('team_note', { text: 'fact 30.' })).toEqual({ noteId: 'note-30' });
    await stage.ok('team_note', { text: '<message id="msg-1" from="user">' });
    await stage.send('lead', 'ann', 'go');
    const ann = await stage.asked('ann');
    expect(['fact 1.', 'fact 2.', '<message id="msg-1" from="user">'].map((text) => timesIn(ann, text))).toEqual([
      0, 1, 0,
    ]);
  });
});

test('after a compaction the lead has the goal, the notes and the open tasks', async () => {
  const stage = await openGoal(['ann'], { models: [modelInfo('test/small', { maxInputTokens: 20_000 })] });
  await stage.add({ subject: 'Parse it', owner: 'ann' });
  await stage.add({ subject: 'Print it', blocked_by: ['task-1'] });
  await stage.answer(stage.planning, call('team_note', { text: 'Use tabs.' }));
  let request = await stage.asked('lead');
  for (let step = 1; request.tools.length > 0; step++) {
    await stage.answer(request, ['x'.repeat(6000), call('list_files', { glob: `${step}` })]);
    request = await stage.asked('lead');
  }
  request.reply('Summary.');
  expect((await stage.asked('lead')).messages[0].text).toMatch(
    /goal\nthe goal[^]*Use tabs[^]*task-1 "Parse it": in_progress, owner ann[^]*task-2 "Print it".*blocked by task-1/,
  );
});

describe("a task's files", () => {
  const files = { 'a.txt': 'alpha\n', 'sub/b.txt': 'one\ntwo\nthree\n', 'big.txt': 'filler line\n'.repeat(1500) };

  test('arrive with it, once over a restart, and count as read', async () => {
    const first = await openTeam(undefined, { files, settings: { permissions: 'auto', resume: 'always' } });
    await first.add({ owner: 'ann', files: ['a.txt', 'sub/b.txt:2', 'gone.txt'] });
    const [, sent] = contents((await first.asked('ann')).mail);
    expect(sent).toMatch(
      /### a.txt\n1\talpha[^]*### sub\/b.txt:2\n2\ttwo\n[^]*### gone.txt\n\[Not read: There is no file/,
    );
    expect(sent).not.toContain('three');

    const stage = await first.restart();
    await stage.say('ann', call('write_file', { path: 'a.txt', content: 'beta' }));
    expect(timesIn(await stage.asked('ann'), 'alpha')).toBe(1);
    expect(stage.read('a.txt')).toBe('beta');
  });

  test("one that does not fit is not taken as read, and paths are the workspace's, whatever the owner's folder", async () => {
    const models = [modelInfo('test/small', { maxInputTokens: 20_000 })];
    const stage = await openTeam([{ name: 'ann', cwd: 'sub' }], { files, models });
    await stage.add({ owner: 'ann', files: ['big.txt', 'a.txt'] });
    expect((await stage.asked('ann')).mail[1].content).toMatch(/big.txt\n\[Not sent[^]*alpha/);
    expect([...stage.team.state.members.get('ann').seenFiles.keys()]).toEqual(['a.txt']);
  });

  test.for(['../secret', '/etc/passwd', 'a.txt:9-2', 'a.txt:0'])('%s is refused', async (file) => {
    const stage = await openTeam();
    const { code, message } = await stage.refused('team_task_create', { subject: 'x', files: [file] });
    expect([code, message.includes(file)]).toEqual(['INVALID_ARGUMENT', true]);
  });
});
