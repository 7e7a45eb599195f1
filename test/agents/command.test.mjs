import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/prerequisites.mjs';
import { setUp } from '../support/agents/pi.mjs';
import { startTmux } from '../support/agents/tmux.mjs';
import { calls, commandIn, startProject } from '../support/command.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

test('pi leads a goal of the command in a tmux that Muster starts, and cannot act as the user', async () => {
  const { dist, path } = inject('agents');
  const tmux = await startTmux({ env: { PATH: [...path, '/usr/bin', '/bin'].join(delimiter) }, running: false });
  const { PATH, TMUX_TMPDIR, LANG } = tmux.env;
  const project = await startProject({ command: commandIn(dist), env: { PATH, TMUX_TMPDIR, LANG } });
  onTestFinished(() => tmux.close());
  const { home, root, model } = project;
  const pi = setUp({ home, root, url: model.url });
  project.setSettings({ 'muster.defaultModel': undefined, 'muster.permissions': 'auto', 'muster.agents': { pi } });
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
  for (const name of ['git', 'bash']) symlinkSync(findProgram([name]), join(programs, name));
  const project = await startProject({ command: commandIn(dist), env: { PATH: [...path, programs].join(delimiter) } });
  const { home, root, model } = project;
  project.setSettings({ 'muster.agents': { pi: setUp({ home, root, url: model.url }) } });
  const { code, stdout } = await project.run('run', 'add b', '--lead', 'pi');
  expect(stdout).toContain('install tmux');
  expect(code).toBe(1);
});
