// A user with a home, a repository and a worktree, all made for one test, and two ways to run a command there.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openRepository } from '../../../src/git/repository';
import { WorktreeFiles } from '../../../src/git/worktrees/worktree-files';
import { createSandboxes } from '../../../src/sandbox';
import { startCommand } from '../../../src/workspace/command';
import { bash } from '../../../src/platform/shells';
import { git, initRepository, writeFiles } from '../../support/repository.mjs';
import { sandboxRuntime } from '../../support/sandbox.mjs';

const FILES = { 'a.txt': 'a\n', '.gitignore': 'node_modules/\ndist/\n.env\n' };

/** `top` is not in /tmp, which the sandbox hides as a whole. */
export async function makeUser({ files = FILES, inHome = {}, parent = '/var/tmp', cleanUp = onTestFinished } = {}) {
  const top = realpathSync(mkdtempSync(join(parent, 'muster test-')));
  const home = join(top, 'home');
  const [root, state] = [join(home, 'project'), join(home, '.local/state/muster')];
  const opened = [];
  cleanUp(async () => {
    await Promise.all(opened.map((sandbox) => sandbox.close()));
    vi.unstubAllEnvs();
    rmSync(top, { recursive: true, force: true });
  });
  const usersOwn = /^(XDG_|npm_config_|PIP_CONFIG_FILE|CARGO_HOME)|_proxy$/i;
  for (const name of Object.keys(process.env)) if (usersOwn.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  writeFiles(home, inHome);
  writeFiles(root, files);
  mkdirSync(state, { recursive: true });
  initRepository(root);

  async function checkOut(name) {
    const worktree = new WorktreeFiles(await openRepository(root), join(state, 'worktrees', name));
    await worktree.checkOut(git(root, 'rev-parse', 'HEAD'));
    return worktree;
  }
  const around = {
    runtime: await sandboxRuntime(),
    workspace: { root, home, shell: bash },
    worktreeFolder: () => join(state, 'worktrees'),
    ownFolders: async () => [state],
  };
  const sandboxes = createSandboxes(around);
  const worktreeFiles = await checkOut('1');
  const worktree = worktreeFiles.folder;

  function runner(start, cwd) {
    const begin = (command, options) => start(command, { cwd, signal: new AbortController().signal, ...options });
    return { start: begin, run: (command, options) => begin(command, options).done };
  }
  /** Its `policy` may be changed. */
  function open(rules) {
    const policy = { worktree, writable: true, caches: 'members', ...rules };
    const sandbox = sandboxes.open(() => policy);
    opened.push(sandbox);
    return { ...runner(sandbox.start, policy.worktree), policy, close: sandbox.close };
  }
  const outside = runner((command, options) => startCommand(bash, command, options), worktree);
  return { top, home, root, state, worktree, worktreeFiles, around, sandboxes, checkOut, open, outside };
}

/** A server on the machine's loopback. `requests` has the address of each request. */
export async function serve(answer = (_request, response) => response.end('served')) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { port: server.address().port, requests, close };
}

export async function freePort() {
  const { port, close } = await serve();
  await close();
  return port;
}

/** The ids of the machine's processes that have `text` in their command line. */
export const processesWith = (text) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
