import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../support/agents/panes.mjs';
import { calls, startProject, write } from '../../support/command.mjs';
import { endWithTest } from '../../support/processes.mjs';
import { call } from '../../support/script.mjs';

const [DOWN, ENTER, CTRL_C, CTRL_D] = ['\x1b[B', '\r', '\x03', '\x04'];
const never = () => new Promise(() => undefined);
const run = (command) => call('run_command', { command });

test('without a terminal nothing is granted, and a resume on one asks and keeps the check', async () => {
  const script = calls(run('touch b.txt'), run('touch c.txt'), run('rm a.txt'));
  const project = await startProject({ script });
  const { code, result } = await project.json('run', 'add files', '--check', 'test -f a.txt');
  expect([code, result.status, result.files]).toEqual([3, 'waiting', []]);
  expect(result.waiting).toMatchObject([{ kind: 'approval', from: 'lead', quote: 'touch b.txt' }]);

  const terminal = project.startOnTerminal('resume', '--apply');
  await terminal.shows('Leave It for Later');
  terminal.type(DOWN + ENTER);
  await terminal.shows('Commands that begin with these words');
  terminal.type('\x15touch' + ENTER);
  await terminal.shows('    rm a.txt');
  await terminal.shows('Leave It for Later');
  terminal.type(DOWN + DOWN + ENTER);
  const ended = await terminal.ended;
  expect(ended).toMatchObject({ code: 0, screen: expect.stringContaining('2 files changed, and applied') });
  expect(readFileSync(join(project.root, 'a.txt'), 'utf8')).toBe('a\n');
});

test('a question is answered by the message of a resume', async () => {
  const ask = call('send_message', { recipient: 'user', content: 'Which name?', delivery: 'wakeup' });
  const script = ({ step, mail }) => (step === 0 ? ask : `Heard: ${mail.at(-1)?.content}`);
  const project = await startProject({ script });
  expect(await project.run('run', 'name it')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Which name?'),
  });
  expect((await project.json('resume', 'Call it b')).result).toMatchObject({
    status: 'done',
    report: 'Heard: Call it b',
  });
});

test('Ctrl+C pauses a team that others can read meanwhile, and a resume finishes its work', async () => {
  const project = await startProject({ script: ({ step }) => (step === 0 ? write('b.txt', 'b') : never()) });
  const terminal = project.startOnTerminal('run', 'add b', '--check', 'true');
  await project.model.request(({ step }) => step === 1);
  expect((await project.json('status')).result.status).toBe('running');
  const following = project.start('log', '--follow');
  await following.shows('write_file b.txt');

  terminal.type(CTRL_C);
  expect(await terminal.ended).toMatchObject({ code: 3, screen: expect.stringContaining('Nothing is lost') });
  expect(await following.ended).toMatchObject({ code: 3, stdout: expect.stringContaining('Paused') });
  project.model.script = calls();
  expect((await project.json('resume')).result).toMatchObject({ outcome: 'passed', files: ['b.txt'] });
});

test("a repository's wider settings are not used before the user agrees", async () => {
  const files = { '.vscode/settings.json': '{ // ours\n "muster.permissions": "auto", }' };
  const project = await startProject({ files, script: calls(run('touch b.txt')), env: { NO_COLOR: '1' } });
  const { code, result } = await project.json('run', 'add b', '--check', 'true');
  expect([code, project.model.requests.length]).toEqual([3, 0]);
  expect(result.waiting).toMatchObject([{ kind: 'settings', quote: 'muster.permissions: "auto"' }]);

  const terminal = project.startOnTerminal('resume');
  await terminal.shows('Use Them');
  terminal.type(DOWN + ENTER);
  expect(await terminal.ended).toMatchObject({ code: 0, screen: expect.stringContaining('1 file changed') });
  expect(terminal.stdout).not.toMatch(/\[[39]\dm/);
});

test('a check that fails already stops only work that does not mend it', async () => {
  const project = await startProject({ script: calls(write('b.txt', 'b')) });
  const [mended, stuck] = await Promise.all(
    ['b.txt', 'c.txt'].map((file) => project.json('run', 'add b', '--check', `test -f ${file}`)),
  );
  expect([mended.code, stuck.code]).toEqual([0, 3]);
  expect(stuck.result.waiting).toMatchObject([{ kind: 'check-problem' }]);
});

test('a detached team is taken from its live process by resume, and another by stop', async () => {
  const project = await startProject({ script: never });
  async function detach(goal) {
    const { code, result } = await project.json('run', goal, '--check', 'true', '--detach');
    onTestFinished(() => isRunning(result.pid) && process.kill(result.pid));
    expect([code, result.status]).toEqual([0, 'running']);
    await project.model.request(({ allMail }) => allMail[0].content === goal);
    return result;
  }
  const [resumed, stopped] = await Promise.all([detach('add b'), detach('add c')]);
  expect(project.model.requests).toHaveLength(2);

  project.model.script = calls(write('b.txt', 'b'));
  const ended = await Promise.all([project.json('resume', '-t', resumed.team), project.json('stop', '-t', 'add c')]);
  expect(ended.map(({ result }) => result)).toMatchObject([
    { team: resumed.team, outcome: 'passed', files: ['b.txt'] },
    { team: stopped.team, type: 'stopped' },
  ]);
  await expect.poll(() => [resumed.pid, stopped.pid].filter(isRunning), { timeout: 30_000 }).toEqual([]);
});

test('a run that loses its team to another process still ends with the result', async () => {
  const project = await startProject({ script: ({ step }) => (step === 0 ? write('b.txt', 'b') : never()) });
  const running = project.json('run', 'add b', '--check', 'true', '--apply');
  await project.model.request(({ step }) => step === 1);
  project.model.script = calls();
  const { result } = await project.json('resume');
  const { code, lines } = await running;
  expect([code, result.exitCode]).toEqual([1, 0]);
  expect(lines.slice(-2)).toMatchObject([
    { type: 'error', message: expect.stringContaining('taken the team over') },
    { type: 'result', team: result.team, applied: false, spend: { requests: 2 }, exitCode: 1 },
  ]);
});

test('Ctrl+D leaves a question for later', async () => {
  const project = await startProject({ script: calls(run('touch b.txt')) });
  const terminal = project.startOnTerminal('run', 'add b', '--check', 'true');
  await terminal.shows('Leave It for Later');
  terminal.type(CTRL_D);
  expect(await terminal.ended).toMatchObject({ code: 3, screen: expect.stringContaining('waits for you') });
});

test('--detach gives its result also if nothing else is under way', async () => {
  const project = await startProject({ files: { '.vscode/settings.json': '{ "muster.permissions": "auto" }' } });
  const { code, result } = await project.json('run', 'add b', '--detach');
  expect([code, result.type]).toEqual([0, 'result']);
  endWithTest(result.pid);
  expect((await project.json('log', '--follow')).result.waiting).toMatchObject([{ kind: 'settings' }]);
});
