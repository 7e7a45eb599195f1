// A goal that outlasts its window: the editor, a detached process and the command take turns at one team.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ensureAgentClis } from '../../scripts/agent-clis.mjs';
import { buildPrograms } from '../../scripts/build.mjs';
import { startModelServer } from '../support/agents/model-server.mjs';
import { setUp as setUpPi } from '../support/agents/pi.mjs';
import { startTmux } from '../support/agents/tmux.mjs';
import { call, openEditor, teamsFolder } from '../support/editor/index.mjs';
import { bareEnvironment } from '../support/editor/server.mjs';
import { startFromForm } from '../support/editor/start-form.mjs';
import { endWithTest, isRunning } from '../support/processes.mjs';
import { fingerprint, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';

const KEY = { LOOPBACK_KEY: 'sk-test-4711' };
const run = (command) => call('run_command', { command });

async function startEndpoint(script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const models = { big: { contextTokens: 100_000 } };
  return {
    server,
    endpoints: { loop: { api: 'openai', url: `${server.url}/v1`, keyVariable: 'LOOPBACK_KEY', models } },
  };
}

async function showTeamsWithKey(editor) {
  await editor.evaluate((_host, key) => void Object.assign(process.env, key), KEY);
  await editor.palette('Muster: Show Team');
}

/** Waits for the window to show the handover, and gives the id of the process. */
async function backgroundProcess(editor) {
  await editor.rows('Running in the background').waitFor();
  const [team] = await readdir(teamsFolder(editor));
  const log = () => readFileSync(join(teamsFolder(editor), team, 'background.log'), 'utf8');
  await expect.poll(log).toMatch(/Process \d+ runs/);
  const pid = Number([...log().matchAll(/Process (\d+) runs/g)].at(-1)[1]);
  endWithTest(pid);
  return pid;
}

/** Runs the command as the editor's user, and gives the objects that it prints. */
async function commandIn(folder, settings) {
  const dist = scratchFolder({ 'settings.json': JSON.stringify(settings) });
  await buildPrograms(dist);
  const env = { ...(await bareEnvironment(inject('editorServer').folder)), ...KEY };
  const program = [join(dist, 'muster.program.js'), '--json', '--settings', join(dist, 'settings.json')];
  return async (...args) => {
    const { stdout } = await promisify(execFile)(process.execPath, [...program, ...args], { cwd: folder, env });
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  };
}

test('a goal starts in the editor, outlasts the window and a kill, is resumed by the command, and is applied in the editor', async () => {
  const notes = scratchFolder();
  /** Signs the list of steps, and goes on once the test has called `finish`. */
  const step = (name) => run(`echo ${name} >> ${notes}/steps; until [ -e ${notes}/${name} ]; do sleep 0.1; done`);
  const finish = (name) => writeFileSync(join(notes, name), '');
  const steps = () => readFileSync(join(notes, 'steps'), 'utf8').trim().split('\n');
  const REPLIES = {
    lead: [
      [
        call('team_create', { team_name: 'greeters', members: [{ name: 'ann' }] }),
        call('team_task_create', { subject: 'Write the greeting', owner: 'ann' }),
      ],
      'ann is on it.',
      'The greeting is written.',
    ],
    ann: [
      step('editor'),
      [call('write_file', { path: 'hello.txt', content: 'Hello from the background\n' }), step('followed')],
      [call('team_task_create', { subject: 'Sign the greeting', owner: 'ann' }), step('alone')],
      step('killed'),
    ],
  };
  const { server, endpoints } = await startEndpoint(({ member, step: number, results, allMail }) => {
    if (member === 'lead') return REPLIES.lead[Math.min(number, 2)];
    if (results[0]?.name === 'team_task_update') return 'Handed in.';
    const starts = allMail.map(({ content }) => /^(task-\d+).*\(revision (\d+)\)/.exec(content)).filter(Boolean);
    const [, task_id, revision] = starts.at(-1);
    const done = { task_id, expected_revision: Number(revision), action: 'complete', result: 'Done.' };
    return REPLIES.ann[number] ?? call('team_task_update', done);
  });
  const settings = {
    'muster.endpoints': endpoints,
    'muster.defaultModel': 'loop/big',
    'muster.permissions': 'auto',
    'muster.check': 'test -s README.md',
    'muster.review': 'off',
  };
  const editor = await openEditor({ files: { 'README.md': 'Hi\n' }, prepare: initRepository, models: [], settings });
  const muster = await commandIn(editor.folder, settings);
  const before = fingerprint(editor.folder);
  await showTeamsWithKey(editor);
  await editor.command('muster.startTeam', 'Greet the world');
  await expect.poll(steps).toEqual(['editor']);

  await editor.rowAction('Continue in Background', 'greeters');
  await editor.notification(/waiting for ann/).waitFor();
  finish('editor');
  await editor.notification(/^You can close this window\. The team goes on in the background/).waitFor();
  const pid = await backgroundProcess(editor);
  finish('followed');
  await editor.rows('Sign the greeting').waitFor();

  await editor.closeWindow();
  finish('alone');
  await expect.poll(steps).toContain('killed');
  expect((await muster('status')).at(-1)).toMatchObject({ status: 'running' });
  process.kill(pid, 'SIGKILL');

  expect((await muster('resume')).at(-1)).toMatchObject({ type: 'result', report: 'The greeting is written.' });
  expect(steps()).toEqual(['editor', 'followed', 'alone', 'killed']);
  const { allResults } = server.requests.findLast(({ member }) => member === 'ann');
  expect(allResults.filter(({ name }) => name === 'run_command').map(({ output }) => output)).toEqual([
    ...Array(3).fill('[exit code 0]'),
    expect.stringMatching(/^Outcome unknown/),
  ]);
  expect(fingerprint(editor.folder)).toEqual(before);

  const window = await editor.openWindow();
  await window.palette('Muster: Show Team');
  await window.rows('1 file changed').click();
  await window.diffLine(/Hello.from.the.background/).waitFor();
  await window.rowAction('Apply to Workspace', '1 file changed');
  await window.rows('Applied to your workspace').waitFor();
  expect(await editor.read('hello.txt')).toBe('Hello from the background\n');
});

test("a lead on the editor's model is offered another, and the window takes the team back to answer it, or after a kill", async () => {
  const { endpoints } = await startEndpoint(({ step }) => run(`touch made-${step}`));
  const editor = await openEditor({ script: () => run('touch first'), settings: { 'muster.endpoints': endpoints } });
  await showTeamsWithKey(editor);
  await editor.chat('@team make some files');
  await editor.rowWith('Allow', 'touch first').waitFor();

  await editor.palette('Muster: Continue in Background');
  await editor.dialog('lead cannot run in the background').waitFor();
  await editor.dialogAction('Choose Model…', 'lead cannot run in the background');
  await editor.pick('big');
  const first = await backgroundProcess(editor);
  await editor.rowWith('Take Over', 'touch first').waitFor();
  await editor.rowAction('Take Over', 'touch first');
  await editor.answerApproval('Allow', 'touch first');
  await editor.rowWith('Allow', 'touch made-1').waitFor();
  await expect.poll(() => isRunning(first)).toBe(false);

  await editor.palette('Muster: Continue in Background');
  process.kill(await backgroundProcess(editor), 'SIGKILL');
  await editor.notification('The process that ran it ended before the work was done').waitFor();
  expect(await editor.notifications('Another window').count()).toBe(0);
  await editor.rowWith('Allow', 'touch made-1').waitFor();
});

test("pi leaves the editor's terminal for tmux, and goes on there with its history", async () => {
  const server = await startModelServer(({ step }) =>
    step === 0 ? call('team_task_create', { subject: 'Left open' }) : 'I will wait.',
  );
  onTestFinished(server.close);
  const editor = await openEditor({ models: [] });
  const PATH = [...ensureAgentClis(), '/usr/bin', '/bin'].join(delimiter);
  const tmux = await startTmux({ env: { PATH } });
  onTestFinished(() => tmux.close());
  const pi = setUpPi({ home: scratchFolder(), root: editor.folder, url: server.url });
  await editor.configure('muster.agents', { pi: { ...pi, env: { ...pi.env, PATH } } });
  await editor.evaluate((_host, env) => void Object.assign(process.env, env), {
    PATH: tmux.env.PATH,
    TMUX_TMPDIR: tmux.env.TMUX_TMPDIR,
  });
  await startFromForm(editor, 'remember this', { Lead: 'pi' });
  await editor.rows('Nobody is working').waitFor();
  await editor.palette('Muster: Pause Team');
  await editor.rows(/^Paused/).waitFor();
  await editor.callTool('send_message', { recipient: 'lead', content: 'Go on in tmux.' }, { as: 'user' });

  await editor.palette('Muster: Continue in Background');
  await editor.dialogAction('Continue', 'lead will be restarted in a terminal multiplexer');
  await backgroundProcess(editor);

  const { allMail } = await server.request(({ mail }) => mail.some(({ content }) => content === 'Go on in tmux.'));
  expect(allMail[0].content).toBe('remember this');
  expect(await tmux.titles()).toEqual(['remember this: lead']);
  await expect.poll(() => editor.evaluate(({ vscode }) => vscode.window.terminals.length)).toBe(0);
});
