// An agent that leads a goal of the command.
import { delimiter } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { setUp } from '../support/agents/pi.mjs';
import { startTmux } from '../support/agents/tmux.mjs';
import { commandIn, startProject } from '../support/command.mjs';
import { git } from '../support/repository.mjs';
import { call } from '../support/script.mjs';

test('it runs on --model, is brought back by resume, and its shutdown names the branch with its work', async () => {
  const { dist, path } = inject('agents');
  const tmux = await startTmux({ env: { PATH: [...path, '/usr/bin', '/bin'].join(delimiter) }, running: false });
  const { PATH, TMUX_TMPDIR, LANG } = tmux.env;
  const project = await startProject({ command: commandIn(dist), env: { PATH, TMUX_TMPDIR, LANG } });
  onTestFinished(() => tmux.close());
  const { home, root, model } = project;
  const pi = setUp({ home, root, url: model.url });
  project.setSettings({ 'muster.defaultModel': undefined, 'muster.permissions': 'auto', 'muster.agents': { pi } });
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
