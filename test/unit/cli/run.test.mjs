import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, startProject, write } from '../../support/command.mjs';
import { git, writeFiles } from '../../support/repository.mjs';
import { call } from '../../support/script.mjs';

const addsB = calls(write('b.txt', 'b\n'));
const has = ({ root }, path) => existsSync(join(root, path));

test('a goal passes, and its change is read, applied, undone, branched and kept after a stop', async () => {
  const project = await startProject({ script: addsB, settings: { 'muster.hooks': { teamFinished: 'touch ~/told' } } });
  writeFiles(project.root, { 'mine.txt': 'not committed\n' });

  const { code, lines, result } = await project.json('run', 'add', 'b', '--check', 'test -f mine.txt');
  expect(result).toMatchObject({
    type: 'result',
    team: lines.find(({ type }) => type === 'started').team,
    status: 'done',
    outcome: 'passed',
    files: ['b.txt'],
    applied: false,
    spend: { requests: project.model.requests.length },
    report: 'All done.',
  });
  expect([code, has(project, 'b.txt'), existsSync(join(project.home, 'told'))]).toEqual([0, false, true]);
  expect(project.model.requests[0].allMail[0].content).toBe('add b');

  const [list, log, diff] = await Promise.all([project.run('list'), project.run('log'), project.run('diff')]);
  expect(list.stdout).toMatch(new RegExp(`${result.team} +add b +done`));
  expect(log.stdout).toContain('lead: write_file b.txt');
  expect(diff.stdout).toMatch(/^diff --git a\/b.txt b\/b.txt\n[^]*\n\+b\n$/);

  expect((await project.run('apply')).stdout).toContain('Applied the change of "add b" to 1 file.');
  expect(git(project.root, 'status', '--short')).toBe('?? b.txt\n?? mine.txt');
  await project.run('undo');
  expect(has(project, 'b.txt')).toBe(false);
  expect((await project.run('stop')).stdout).toContain('is shut down');
  await project.run('branch', 'with-b');
  expect(git(project.root, 'show', 'with-b:b.txt')).toBe('b');
});

test('--apply writes a change that has passed, on a model of Anthropic with no settings', async () => {
  const project = await startProject({ script: addsB, env: { ANTHROPIC_API_KEY: 'secret', OPENAI_API_KEY: '' } });
  project.setSettings({ 'muster.defaultModel': undefined });
  const check = 'test -z "$ANTHROPIC_API_KEY"';
  const running = project.start('run', '-', '--model', 'anthropic/scripted', '--check', check, '--apply');
  running.child.stdin.end('\ufeffadd b\r\n');
  expect(await running.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 file changed, and applied'),
  });
  expect(readFileSync(join(project.root, 'b.txt'), 'utf8')).toBe('b\n');
});

test('an unchecked change exits with 4 and is not applied, but can go on a branch', async () => {
  const project = await startProject({ script: addsB });
  const { code, result } = await project.json('run', 'add b', '--apply', '--branch', 'with-b');
  expect([code, has(project, 'b.txt')]).toEqual([4, false]);
  expect(result).toMatchObject({ outcome: 'unchecked', applied: false, branch: 'with-b', exitCode: 4 });
  const { stdout } = await project.run('status');
  expect(stdout).toContain('writes it into your files');
  expect(stdout).not.toContain('puts it on a branch');
});

test('a change that passes by emptying a test file is flagged, and exits with 4', async () => {
  const files = { 'a.test.js': "test('adds', () => {});\n" };
  const script = calls(call('read_file', { path: 'a.test.js' }), write('a.test.js', '\n'));
  const project = await startProject({ files, script });
  const { code, result } = await project.json('run', 'tidy', '--check', 'true', '--apply');
  expect([code, result.outcome, result.applied]).toEqual([4, 'passed', false]);
  expect(result.flags.join()).toContain('a.test.js');
});

test('a whole change that fails exits with 1, and only --yes applies it', async () => {
  const project = await startProject({ script: addsB, settings: { 'muster.finalCheck': 'test ! -f b.txt' } });
  const { code, result } = await project.json('run', 'add b', '--apply');
  expect([code, result.status, result.outcome]).toEqual([1, 'failed', 'failed']);
  expect(await project.run('apply')).toMatchObject({ code: 3, stderr: expect.stringContaining('--yes') });
  expect(has(project, 'b.txt')).toBe(false);
  await project.run('apply', '--yes');
  expect(has(project, 'b.txt')).toBe(true);
});

test("a member's text cannot act on the terminal, or pass for a line of Muster's", async () => {
  const words = 'a\x1b[2Jb\x9b1mc\rd\u202ee\nerror: fake';
  const project = await startProject({ script: () => words, env: { NO_COLOR: '1' } });
  const { stdout } = await project.startOnTerminal('run', 'say it').ended;
  expect(stdout).toContain('    a\\u{1b}[2Jb\\u{9b}1mc\\u{d}d\\u{202e}e\r\n    error: fake');
  expect(stdout).not.toContain('\x1b');
  const status = await project.json('status');
  expect(status.result.report).toBe(words);
  expect(status.stdout.trimEnd()).toMatch(/^[ -~]+$/);
});

test("in a member's command and in the check, the command reads and changes nothing", async () => {
  const settings = { 'muster.isolation': 'shared', 'muster.permissions': 'auto' };
  const project = await startProject({ settings });
  const muster = project.commandLine;
  project.model.script = calls(call('run_command', { command: `${muster} stop; ${muster} list` }), write('b.txt', 'b'));
  const { code } = await project.run('run', 'try it', '--check', `${muster} run again; test $? = 2`);
  const [{ output }] = project.model.requests[1].results;
  expect(output).toMatch(/"muster stop" is for the user[^]*try it +running/);
  expect(code).toBe(0);
});
