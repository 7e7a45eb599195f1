// Real panes around a stand-in for an agent, which shows what reaches it.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { bundleForHost } from '../../../scripts/build.mjs';
import { processTree } from '../../../scripts/process-tree.mjs';
import { root } from '../../../scripts/project.mjs';
import { createPanes } from '../../../src/hosts/panes/index.ts';

/** Each multiplexer would take some of this for syntax. */
export const ODD_TITLE = `-t "it's" #(echo x) #{pid} $(x) é: scout;`;

/** It notes its start in `started.json`, and each key and SIGINT in `input`. A stubborn one ignores polite signals. */
const AGENT = `
  const fs = require('node:fs');
  const [folder, manner, ...args] = process.argv.slice(2);
  const note = (text) => fs.appendFileSync(folder + '/input', text);
  const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  if (manner === 'stubborn') for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  if (manner !== 'cooked') process.stdin.setRawMode(true);
  process.on('SIGINT', () => note('SIGINT'));
  process.stdin.on('error', () => {}).on('data', (keys) => {
    if (String(keys) !== 'q') return note(keys);
    child.kill();
    process.exit(0);
  });
  setInterval(() => {}, 1000);
  const { pid, ppid, env } = process;
  fs.writeFileSync(folder + '/starting', JSON.stringify({ pid, ppid, child: child.pid, args, env, cwd: process.cwd() }));
  fs.renameSync(folder + '/starting', folder + '/started.json');
  console.log('agent ready');
`;

export const eventually = (read) => expect.poll(read, { timeout: 45_000 });

export const isRunning = (pid) => processTree(pid).some((one) => one.pid === pid && !/<defunct>/.test(one.command));

/** A scratch folder with the launcher and the stand-in. `member(name)` gives a request for `Panes.open`. */
export async function paneScratch() {
  const scratch = await mkdtemp(join(tmpdir(), `muster "panes" it's-`));
  onTestFinished(() => rm(scratch, { recursive: true, force: true, maxRetries: 10 }));
  await bundleForHost(join(root, 'src/hosts/panes/launcher.program.ts'), join(scratch, 'launcher.program.js'));
  await writeFile(join(scratch, 'agent.cjs'), AGENT);

  async function member(name, { title = `team: ${name}`, manner = 'plain', args = [], env = {} } = {}) {
    const folder = join(scratch, name);
    await mkdir(folder, { recursive: true });
    const program = { command: process.execPath, args: [join(scratch, 'agent.cjs'), folder, manner, ...args], env };
    const read = (file) => (existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '');
    return {
      request: { folder, title, cwd: scratch, program },
      input: () => read('input'),
      async started() {
        await eventually(() => read('started.json')).not.toBe('');
        return JSON.parse(read('started.json'));
      },
    };
  }
  return { scratch, runtime: { dist: scratch, node: process.execPath }, member };
}

/** `newWindow()` gives the `Panes` of a window that has just loaded. `told` is what the user has been told. */
export async function externalPanes(placement, env) {
  const { scratch, runtime, member } = await paneScratch();
  const told = [];
  const editor = { tell: (text) => told.push(text) };
  const newWindow = () => createPanes({ runtime, placement: () => placement, editor, env });
  const panes = newWindow();

  async function open(name, options) {
    const { request, input, started } = await member(name, options);
    const pane = await panes.open(request);
    onTestFinished(() => pane.close());
    return { pane, request, input, agent: await started() };
  }
  return { scratch, runtime, member, told, newWindow, panes, open };
}
