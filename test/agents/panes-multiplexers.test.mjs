// tmux and Zellij are real. WezTerm and iTerm2 are stand-ins, which show only what Muster asks of them.
import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ensureMultiplexer } from '../../scripts/multiplexers.mjs';
import { killAll, processTree } from '../../scripts/process-tree.mjs';
import { eventually, externalPanes, isRunning, ODD_TITLE } from '../support/agents/panes.mjs';
import { startTmux } from '../support/agents/tmux.mjs';

const ESCAPE = '\u001b';

async function privateTmux(options) {
  const tmux = await startTmux(options);
  onTestFinished(() => tmux.close());
  return tmux;
}

async function scratchFolder(base = tmpdir()) {
  const folder = await mkdtemp(join(base, 'muster-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

describe('tmux', () => {
  test('titles stay text, the focus stays, and the pane closes whatever the user has configured', async () => {
    const tmux = await privateTmux();
    await tmux.run('set-option', '-g', 'remain-on-exit', 'on');
    const { open } = await externalPanes('tmux', tmux.env);
    const current = async () => (await tmux.run('display-message', '-p', '#{window_name}')).trim();

    const { pane, input } = await open('scout', { title: ODD_TITLE });
    expect(await tmux.titles()).toEqual([ODD_TITLE]);
    expect(await current()).toBe('placeholder');

    await pane.retitle(`-#(echo x)\n${ESCAPE}new;`);
    await pane.show();
    expect(await current()).toBe('-#(echo x) new;');

    await tmux.run('copy-mode');
    await pane.pressEscape();
    await eventually(input).toBe(ESCAPE);
    await pane.close();
    await eventually(tmux.titles).toEqual([]);
  });

  test('with no server, agents share one new session, and the user is told how to attach', async () => {
    const tmux = await privateTmux({ running: false });
    const { open, told } = await externalPanes('tmux', { ...tmux.env, ELECTRON_RUN_AS_NODE: '1' });
    await Promise.all([open('one'), open('two')]);
    expect((await tmux.titles()).sort()).toEqual(['team: one', 'team: two']);
    expect(await tmux.run('list-sessions', '-F', '#{session_name}')).toBe('muster\n');
    expect(await tmux.run('show-environment', '-g')).not.toContain('ELECTRON');
    expect(told).toEqual([expect.stringContaining('tmux attach -t muster')]);
  });
});

describe('Zellij', () => {
  /** A private tmux server is the terminal that Zellij is attached to. */
  async function privateZellij() {
    const program = ensureMultiplexer('zellij');
    // The path of a socket must be short.
    const folder = await scratchFolder('/tmp');
    await writeFile(join(folder, 'config.kdl'), 'show_startup_tips false\nshow_release_notes false\n');
    const PATH = [process.env.PATH, dirname(program)].join(delimiter);
    const own = { ZELLIJ_SOCKET_DIR: folder, ZELLIJ_CONFIG_DIR: folder, TMPDIR: folder };
    const tmux = await privateTmux({ env: { PATH, SHELL: '/bin/sh', ...own } });
    const screen = () => tmux.screen('zellij');
    async function start() {
      await tmux.run('new-window', '-n', 'zellij', program, '--session', 'work');
      await eventually(screen).toContain('Pane #1');
      // Its server is a daemon, and would outlive the terminal.
      const server = processTree(1).find(({ command }) => command.includes(`--server ${folder}/`));
      onTestFinished(() => killAll(processTree(server.pid)));
    }
    /** For polling: a Zellij command that is never answered waits for ever. */
    async function focused() {
      const running = promisify(execFile)(program, ['action', 'list-clients'], { env: tmux.env, timeout: 5000 });
      running.child.stdin.end();
      return /terminal_\d+/.exec((await running).stdout)?.[0];
    }
    /** Enters one of Zellij's modes with its key, and there presses `key`, as a user does. */
    async function press(modeKey, hint, key) {
      await tmux.type('zellij', modeKey);
      await eventually(screen).toContain(hint);
      await tmux.type('zellij', key);
    }
    const newTab = () => press('C-t', 'Rename', 'n');
    const closePane = () => press('C-p', 'Fullscreen', 'x');
    return { env: tmux.env, tmux, screen, start, focused, newTab, closePane };
  }

  test('panes are titled, reached from another tab with the focus put back, closed, and found by external', async () => {
    const zellij = await privateZellij();
    const { open, told, panes, member } = await externalPanes('zellij', zellij.env);
    await expect(panes.open((await member('early')).request)).rejects.toThrow('Zellij has no session. Run "zellij"');

    await zellij.start();
    const scout = await open('scout', { title: ODD_TITLE });
    const builder = await open('builder');
    await eventually(zellij.screen).toContain(ODD_TITLE);
    await eventually(zellij.focused).toBe('terminal_0');
    expect(told).toEqual(['Agents run in the Zellij session "work".']);

    await zellij.newTab();
    await eventually(zellij.focused).toBe('terminal_3');
    await scout.pane.pressEscape();
    await eventually(scout.input).toBe(ESCAPE);
    expect(builder.input()).toBe('');
    await eventually(zellij.focused).toBe('terminal_3');

    await builder.pane.retitle('-renamed: builder');
    await builder.pane.show();
    await eventually(zellij.screen).toContain(' -renamed: builder ');
    await zellij.closePane();
    await eventually(zellij.screen).not.toContain('builder');
    expect(await builder.pane.ended).toEqual({ kind: 'closed' });

    await scout.pane.close();
    await eventually(zellij.screen).not.toContain('scout');
    await eventually(() => [scout, builder].some(({ agent }) => isRunning(agent.child))).toBe(false);

    // `external` prefers the one that the editor was started in, and then any that runs.
    const inside = await externalPanes('external', { ...zellij.env, ZELLIJ_SESSION_NAME: 'work' });
    expect((await inside.open('one')).agent.env.ZELLIJ_SESSION_NAME).toBe('work');
    const outside = await externalPanes('external', zellij.env);
    await outside.open('two');
    expect(await zellij.tmux.titles()).toEqual(['zellij', 'team: two']);
  });
});

/** A program that notes its arguments, and runs `opening`, which can call `start(argv, variables)`. */
async function standIn(name, opening) {
  const tmux = await privateTmux();
  const folder = await scratchFolder();
  const source = `#!${process.execPath}
    const args = process.argv.slice(2);
    require('node:fs').appendFileSync(__dirname + '/calls', JSON.stringify(args) + '\\n');
    const start = (argv, variable) => require('node:child_process').execFileSync(
      'tmux', ['new-window', '-d', '-e', variable, ...argv], { env: ${JSON.stringify(tmux.env)} });
    (${opening})(args, start);`;
  await writeFile(join(folder, name), source, { mode: 0o755 });
  const calls = async () => (await readFile(join(folder, 'calls'), 'utf8')).trim().split('\n').map(JSON.parse);
  const { open } = await externalPanes('external', { PATH: folder });
  const { pane } = await open('scout', { title: `${ODD_TITLE} \\(x)`, env: { PATH: process.env.PATH } });
  await pane.pressEscape();
  await pane.retitle('-new');
  await pane.show();
  return calls();
}

test('WezTerm is asked for a tab, and then only ever about that pane', async () => {
  const calls = await standIn('wezterm', (args, start) => {
    if (args[2] !== 'spawn') return;
    start(args.slice(args.indexOf('--') + 1), 'WEZTERM_PANE=7');
    console.log(7);
  });
  expect(calls.map((args) => args.slice(0, 2).join(' '))).toEqual(calls.map(() => 'cli --no-auto-start'));
  expect(calls.slice(2).map((args) => args.slice(2))).toEqual([
    ['set-tab-title', '--pane-id', '7', '--', `${ODD_TITLE} \\(x)`],
    ['send-text', '--pane-id', '7', '--no-paste', ESCAPE],
    ['set-tab-title', '--pane-id', '7', '--', '-new'],
    ['activate-pane', '--pane-id', '7'],
  ]);
});

test('iTerm2 gets all text as arguments, and none in its scripts', async () => {
  const calls = await standIn('osascript', ([, script, command], start) => {
    if (script.endsWith('is running')) console.log(true);
    if (script.includes('create tab')) start(['/bin/sh', '-c', `exec ${command}`], 'ITERM_SESSION_ID=w0t1p0:ID');
  });
  expect(calls.map(([, script]) => script).join()).not.toMatch(/scout|launcher/);
  expect(calls[1][3]).toBe(`${ODD_TITLE} \\\u200b(x)`);
  expect(calls.slice(2).map((args) => args.slice(2))).toEqual([['ID', ESCAPE], ['ID', '-new'], ['ID']]);
});

test.for([
  ['tmux', 'tmux is not installed'],
  ['zellij', 'Zellij is not installed'],
  ['wezterm', 'WezTerm is not installed'],
  ['iterm2', 'iTerm2 is not installed'],
  ['external', 'None of tmux, Zellij, WezTerm and iTerm2 is running'],
])('%s that is not there is an error with the next step, and leaves no secret behind', async ([placement, cause]) => {
  const { panes, member } = await externalPanes(placement, { PATH: await scratchFolder() });
  const { request } = await member('scout');
  await expect(panes.open(request)).rejects.toThrow(new RegExp(`^${cause}.*set muster.terminal to "panel"`));
  expect((await readdir(request.folder)).filter((name) => name.startsWith('launch-'))).toEqual([]);
});
