import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/prerequisites.mjs';
import { setUp } from '../support/agents/pi.mjs';
import { startTmux } from '../support/agents/tmux.mjs';
import { calls, commandIn, startProject } from '../support/command.mjs';
import { git } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

async function startProjectWithPi() {
  const { dist, path } = inject('agents');
  const tmux = await startTmux({ env: { PATH: [...path, '/usr/bin', '/bin'].join(delimiter) }, running: false });
  const { PATH, TMUX_TMPDIR, LANG } = tmux.env;
  const project = await startProject({ command: commandIn(dist), env: { PATH, TMUX_TMPDIR, LANG } });
  onTestFinished(() => tmux.close());
  const { home, root, model } = project;
  const pi = setUp({ home, root, url: model.url });
  project.setSettings({ 'muster.defaultModel': undefined, 'muster.permissions': 'auto', 'muster.agents': { pi } });
  return { tmux, project };
}

test('pi leads a goal of the command in a tmux that Muster starts, and cannot act as the user', async () => {
  const { tmux, project } = await startProjectWithPi();
  const { root, model } = project;
  model.script = calls(call('bash', { command: `echo b > b.txt; ${project.commandLine} apply` }));

  const { code, result, stdout } = await project.json('run', 'add b', '--lead', 'pi', '--check', 'true', '--apply');
  expect([code, result.files, result.report], stdout).toEqual([0, ['b.txt'], 'All done.']);
  expect(readFileSync(join(root, 'b.txt'), 'utf8')).toBe('b\n');
  expect(model.requests[1].results[0].output).toContain('"muster apply" is for the user');

  expect(await tmux.titles()).toHaveLength(1);
  expect(await project.run('stop')).toMatchObject({ code: 0 });
  await expect.poll(tmux.titles).toEqual([]);
});

test('with no multiplexer, a goal on pi fails and says what to install', async () => {
  const { dist, path } = inject('agents');
  const programs = scratchFolder();
  for (const name of ['git', 'bash', 'rm']) symlinkSync(findProgram([name]), join(programs, name));
  const project = await startProject({ command: commandIn(dist), env: { PATH: [...path, programs].join(delimiter) } });
  const { home, root, model } = project;
  project.setSettings({ 'muster.agents': { pi: setUp({ home, root, url: model.url }) } });
  const { code, stdout } = await project.run('run', 'add b', '--lead', 'pi');
  expect(stdout).toContain('install tmux');
  expect(code).toBe(1);
});

test('an agent lead runs on --model, is brought back by resume, and its shutdown names the branch with its work', async () => {
  const { tmux, project } = await startProjectWithPi();
  const { root, model } = project;
  const run = ['run', 'add b', '--lead', 'pi', '--check', 'true', '--model'];
  expect(await project.run(...run, 'third')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('pi has no model "third"'),
  });

  model.script = ({ step }) => (step === 0 ? call('write', { path: 'b.txt', content: 'b' }) : new Promise(() => {}));
  const running = project.start(...run, 'second');
  expect((await model.request(({ step }) => step === 1)).model).toBe('second');
  model.script = () => call('team_shutdown');
  await tmux.kill((await tmux.titles())[0]);
  await running.shows('Run "muster resume" within a minute');

  const { screen } = await project.run('resume');
  expect(screen).toContain('is saved as the branch');
  expect(git(root, 'show', `${/the branch (\S+)\./.exec(screen)[1]}:b.txt`)).toBe('b');
});
