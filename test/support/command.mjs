// The built `muster` command as a real process, in a scratch project and a scratch home, on a scripted model:
//
//   const project = await startProject({ script: calls(write('b.txt', 'b')) });
//   const { code, result } = await project.json('run', 'add b', '--check', 'true');
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { inject, onTestFinished } from 'vitest';
import { startModelServer } from './agents/model-server.mjs';
import { initRepository, writeFiles } from './repository.mjs';
import { scratchFolder } from './rig.mjs';
import { call } from './script.mjs';

export const MODEL = 'openai/scripted';

/** A lead that makes these calls, one in each reply, and then reports. */
export const calls =
  (...made) =>
  ({ step }) =>
    made[step] ?? 'All done.';

export const write = (path, content) => call('write_file', { path, content });

function watch(child) {
  const running = { child, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => {
      running[name] += text;
      child.emit('printed');
    });
  onTestFinished(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let seen = 0;
  const screen = () => stripVTControlCharacters(running.stdout + running.stderr);
  return Object.assign(running, {
    screen,
    ended: closed.then(([code]) => ({ code, stdout: running.stdout, stderr: running.stderr, screen: screen() })),
    /** Resolves once `text` has been printed, after whatever the last call waited for. */
    async shows(text) {
      while (!screen().includes(text, seen)) {
        const isOver = await Promise.race([once(child, 'printed').then(() => false), closed]);
        if (isOver) throw new Error(`It ended without showing "${text}":\n${screen()}`);
      }
      seen = screen().indexOf(text, seen) + text.length;
    },
    type: (keys) => child.stdin.write(keys),
  });
}

const shellWord = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

export const commandIn = (dist) => [process.execPath, join(dist, 'muster.program.js')];

/** `command` is the program and its first arguments. `settings` go in the user's configuration folder. */
export async function startProject({
  command = commandIn(inject('commandDist')),
  script,
  files = { 'a.txt': 'a\n' },
  settings = {},
  env: more,
} = {}) {
  const model = await startModelServer(script ?? calls());
  onTestFinished(model.close);
  const root = initRepository(scratchFolder(files));
  const home = scratchFolder();
  const setSettings = (values) =>
    writeFiles(home, {
      '.config/muster/settings.json': JSON.stringify({
        'muster.defaultModel': MODEL,
        'muster.review': 'off',
        // A test of the command's own default gives `undefined`.
        'muster.permissions': 'edit',
        ...values,
      }),
    });
  setSettings(settings);
  const env = {
    HOME: home,
    // No agent CLI of this machine is among these.
    PATH: ['/usr/bin', '/bin'].join(delimiter),
    TERM: 'xterm-256color',
    GIT_CONFIG_NOSYSTEM: '1',
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: 'scripted-key',
    ANTHROPIC_BASE_URL: model.url,
    ...more,
  };
  const start = (...args) => watch(spawn(command[0], [...command.slice(1), ...args], { cwd: root, env }));

  function run(...args) {
    const running = start(...args);
    running.child.stdin.end();
    return running.ended;
  }

  return {
    root,
    home,
    env,
    model,
    setSettings,
    /** The command, as a shell would be given it. */
    commandLine: command.map(shellWord).join(' '),
    start,
    run,
    /** `lines` are all that it printed, and `result` is the last. */
    async json(...args) {
      const ended = await run(...args, '--json');
      const lines = ended.stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      return { ...ended, lines, result: lines.at(-1) };
    },
    /** On a pseudo-terminal, which `script` provides. */
    startOnTerminal(...args) {
      const line = `stty cols 120 rows 40; exec ${[...command, ...args].map(shellWord).join(' ')}`;
      const words = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
      return watch(spawn('script', words, { cwd: root, env }));
    },
  };
}
