import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { processTree } from '../../scripts/process-tree.mjs';
import { createPanes } from '../../src/hosts/panes/index.ts';
import { eventually, externalPanes, isRunning } from '../support/agents/panes.mjs';
import { startTmux } from '../support/agents/tmux.mjs';

async function inTmux(changeEnv = (env) => env) {
  const tmux = await startTmux({ env: { PATH: process.env.PATH, FROM_SERVER: 'server', BOTH: 'server' } });
  onTestFinished(() => tmux.close());
  return { tmux, ...(await externalPanes('tmux', changeEnv(tmux.env))) };
}

const survivors = ({ pid, ppid, child }) => [pid, ppid, child].filter(isRunning);
const addressOf = ({ folder }) => JSON.parse(readFileSync(join(folder, 'pane.json'), 'utf8')).address;

test('the program arrives byte for byte, and its secrets are on no command line and stay in no file', async () => {
  const { open, scratch } = await inTmux((env) => ({ ...env, PATH: `${env.PATH}:/from/the/editor` }));
  const args = [`"it's" $(x) \`y\` \\ ;\n\té🙂`.repeat(1000), '', '--flag'];
  const { agent, request } = await open('scout', { args, env: { TOKEN: 'hunter2', BOTH: 'program' } });

  expect(agent.args).toEqual(args);
  expect(agent.cwd).toBe(realpathSync(scratch));
  expect(agent.env).toMatchObject({ TOKEN: 'hunter2', BOTH: 'program', FROM_SERVER: 'server' });
  expect(agent.env.PATH).toMatch(/:\/from\/the\/editor$/);
  expect(agent.env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
  expect(JSON.stringify(processTree(agent.ppid))).not.toContain('hunter2');
  expect(readdirSync(request.folder).sort()).toEqual(['pane.json', 'started.json']);
  expect(statSync(dirname(addressOf(request))).mode & 0o777).toBe(0o700);

  const own = await open('own', { env: { ELECTRON_RUN_AS_NODE: '1' } });
  expect(own.agent.env.ELECTRON_RUN_AS_NODE).toBe('1');
});

test.for([
  ['the agent quits', ({ tmux }) => tmux.type('team: scout', 'q'), { kind: 'exited', code: 0 }],
  ['the user closes the pane', ({ tmux }) => tmux.kill('team: scout'), { kind: 'closed' }],
  ['Muster closes the pane', ({ pane }) => pane.close(), { kind: 'closed' }],
  ['the launcher is killed', ({ agent }) => process.kill(agent.ppid, 'SIGKILL'), { kind: 'killed', signal: 'SIGKILL' }],
])('when %s, the ending is true and nothing is left', async ([, cause, ending]) => {
  const { tmux, open, panes } = await inTmux();
  const { pane, agent, request } = await open('scout', { manner: 'stubborn' });
  await cause({ tmux, pane, agent });
  expect(await pane.ended).toEqual(ending);
  expect(await panes.attach(request.folder)).toBeUndefined();
  await eventually(() => survivors(agent)).toEqual([]);
  await eventually(tmux.titles).toEqual([]);
  await eventually(() => existsSync(dirname(addressOf(request)))).toBe(false);
});

test('a killed agent is reported with its signal, and its commands end with it', async () => {
  const { tmux, panes, member, scratch } = await inTmux();
  const { request } = await member('scout');
  const script = 'nohup sleep 600 >/dev/null 2>&1 & echo $! > child; kill -KILL $$';
  const pane = await panes.open({ ...request, program: { command: 'sh', args: ['-c', script], env: {} } });
  expect(await pane.ended).toEqual({ kind: 'killed', signal: 'SIGKILL' });
  await eventually(tmux.titles).toEqual([]);
  await eventually(() => isRunning(Number(readFileSync(join(scratch, 'child'), 'utf8')))).toBe(false);
});

test('Ctrl+C is left to the agent', async () => {
  const { tmux, open } = await inTmux();
  const { pane, input } = await open('scout', { manner: 'cooked' });
  await tmux.type('team: scout', 'C-c');
  await eventually(input).toBe('SIGINT');
  await pane.close();
  expect(await pane.ended).toEqual({ kind: 'closed' });
});

test('the last words of an agent that fails stay readable, until the member starts again', async () => {
  const { tmux, panes, member, open } = await inTmux();
  const { request } = await member('scout');
  const program = { command: 'sh', args: ['-c', 'echo Not logged in; exit 3'], env: {} };
  const pane = await panes.open({ ...request, program });
  expect(await pane.ended).toEqual({ kind: 'exited', code: 3 });
  await pane.close();
  await eventually(() => tmux.screen('team: scout')).toMatch(/Not logged in\s+The agent exited with code 3/);
  expect(await panes.attach(request.folder)).toBeUndefined();

  await open('scout');
  await eventually(tmux.titles).toEqual(['team: scout']);
});

test('a missing program and a missing folder are named', async () => {
  const { tmux, panes, member } = await inTmux();
  const { request } = await member('scout');
  await expect(panes.open({ ...request, cwd: '/no/such/folder' })).rejects.toThrow('/no/such/folder does not exist');
  const pane = await panes.open({ ...request, program: { command: 'no-such-agent', args: [], env: {} } });
  expect(await pane.ended).toEqual({ kind: 'unstarted', error: expect.stringContaining('no-such-agent') });
  await tmux.kill('team: scout');
});

test('a later window attaches to the same process, and only that window hears of its end', async () => {
  const { tmux, open, newWindow, scratch } = await inTmux();
  const { pane, agent, request, input } = await open('scout');
  let heard = false;
  void pane.ended.then(() => (heard = true));
  pane.detach();

  expect(await newWindow().attach(scratch)).toBeUndefined();
  const again = await newWindow().attach(request.folder);
  expect(again.isInEditor).toBe(false);
  await again.pressEscape();
  await eventually(input).toBe('\u001b');
  expect(await tmux.titles()).toEqual(['team: scout']);
  await again.close();
  expect(await again.ended).toEqual({ kind: 'closed' });
  await eventually(() => survivors(agent)).toEqual([]);
  expect(heard).toBe(false);
});

test('a terminal that the editor revives starts no second agent', async () => {
  const { tmux, runtime, member } = await inTmux();
  const { request } = await member('scout');
  let command;
  const editor = {
    async open({ argv }) {
      command = argv;
      const launch = readdirSync(request.folder).find((name) => name.startsWith('launch-'));
      expect(statSync(join(request.folder, launch)).mode & 0o777).toBe(0o600);
      await tmux.run('new-window', '-d', ...argv);
    },
  };
  const program = { command: 'sh', args: ['-c', 'echo started >> starts'], env: {} };
  const panes = createPanes({ runtime, placement: () => 'panel', editor, env: {} });
  const pane = await panes.open({ ...request, program });
  expect(pane.isInEditor).toBe(true);
  await pane.ended;

  expect(spawnSync(command[0], command.slice(1), { encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' });
  expect(readFileSync(join(request.cwd, 'starts'), 'utf8')).toBe('started\n');
});
