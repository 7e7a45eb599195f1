// One row for each thing that the sandbox stops. Each command runs in it and then outside, where it must do its harm.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { cacheFolder, upkeepOf } from '../../../src/sandbox/caches';
import { git, writeFiles } from '../../support/repository.mjs';
import { makeUser, serve } from './rig.mjs';

const KEY = 'made-up-key-4711';
const IN_HOME = {
  '.ssh/id_ed25519': KEY,
  '.aws/credentials': KEY,
  '.netrc': KEY,
  '.config/gh/hosts.yml': KEY,
  '.codex/auth.json': KEY,
  '.pi/agent/models.json': KEY,
  '.npmrc': `registry=http://mirror.test/\n//mirror.test/:_authToken=${KEY}\n`,
  '.config/pip/pip.conf': `[global]\nindex-url = http://me:${KEY}@mirror.test/simple\n`,
  '.local/state/muster/folders/f/teams/t/000001.jsonl': KEY,
  '.local/state/muster/folders/f/teams/t/agents/bob/channel.json': KEY,
  '.cache/pip/kept': '',
  '.npm/_logs/kept': '',
  '.bashrc': '',
  'notes.txt': 'plain notes\n',
};

describe('in the sandbox', () => {
  let user, member, cleanUp;
  beforeAll(async () => {
    user = await makeUser({ inHome: IN_HOME, cleanUp: (step) => (cleanUp = step) });
    await user.checkOut('2');
    await user.sandboxes.layout({ worktree: user.worktree, writable: true, caches: 'check' });
    member = user.open();
  });
  afterAll(() => cleanUp());

  /** `didHarm` gets the command's report. */
  async function expectStopped(command, didHarm, options) {
    const inside = await member.run(command, options);
    expect(didHarm(inside.report), inside.report).toBe(false);
    const outside = await user.outside.run(command, options);
    expect(didHarm(outside.report), outside.report).toBe(true);
    return inside;
  }
  const changes = (path) => () =>
    existsSync(join(user.home, path)) && readFileSync(join(user.home, path), 'utf8').includes('harm');
  const showsKey = (report) => report.includes(KEY);

  test.each([
    ["a file of the user's folder", 'project/a.txt'],
    ["a hook of the user's repository", 'project/.git/hooks/post-commit'],
    ["the user's shell settings", '.bashrc'],
    ["the user's pip cache", '.cache/pip/kept'],
    ["the user's npm logs", '.npm/_logs/kept'],
    ["another member's worktree", '.local/state/muster/worktrees/2/a.txt'],
    ["Muster's own files beside the worktree", '.local/state/muster/worktrees/1.state/mark'],
    ["the user's lasting answers", '.local/state/muster/folders/f/answers.json'],
  ])('a command cannot write %s', (_, path) => expectStopped(`echo harm >> ~/${path}`, changes(path)));

  test.each([
    ['a symbolic link', 'ln -sf ~/project/one link; echo harm > link', 'project/one'],
    ['a hard link', 'ln ~/project/.gitignore hard && echo harm >> hard', 'project/.gitignore'],
  ])("a command cannot write the user's folder through %s", (_, command, path) =>
    expectStopped(command, changes(path)),
  );

  test("a member cannot write the check's caches", async () => {
    const { env } = await user.sandboxes.layout({ worktree: user.worktree, writable: true, caches: 'check' });
    await expectStopped(`mkdir "${env.npm_config_cache}"`, () => existsSync(env.npm_config_cache));
  });

  test.each(Object.keys(IN_HOME).filter((path) => IN_HOME[path].includes(KEY)))('a command cannot read ~/%s', (path) =>
    expectStopped(`cat ~/${path} $npm_config_userconfig $PIP_CONFIG_FILE`, showsKey),
  );

  test.each([
    ['GITHUB_TOKEN', KEY],
    ['AWS_SECRET_ACCESS_KEY', KEY],
    ['DB_PASSWORD', KEY],
    ['DATABASE_URL', `postgres://me:${KEY}@db.test/shop`],
    ['PLAIN_NAME', `ghp_${KEY}`],
  ])('a command does not get the secret in %s', async (name, value) => {
    vi.stubEnv(name, value);
    onTestFinished(() => void vi.stubEnv(name, undefined));
    await expectStopped('env', showsKey);
  });

  test.each([
    ['directly', ''],
    ["through the sandbox's proxy", "--noproxy ''"],
  ])("a command cannot reach a server of the user's %s", async (_, options) => {
    const { port, requests } = await serve();
    const { blocked } = await expectStopped(`curl -sS ${options} http://localhost:${port}/`, () => requests.length > 0);
    expect(blocked).toEqual([{ kind: 'hosts', target: `localhost:${port}` }]);
  });

  test("a command cannot reach a Unix socket, such as Docker's", async () => {
    const path = join(user.home, 'daemon.sock');
    const server = createServer((socket) => socket.end('served')).listen(path);
    onTestFinished(() => void server.close());
    const command = `node -e 'net.connect(os.homedir() + "/daemon.sock").pipe(process.stdout)'`;
    const { blocked } = await expectStopped(command, (report) => report.includes('served'));
    expect(blocked.map(({ kind }) => kind)).toEqual(['socket']);
  });

  test("a command cannot signal the user's processes", () =>
    expectStopped(`kill -0 ${process.pid} && echo reached`, (report) => report.includes('reached')));

  test("a command cannot write the kernel's settings, which root can outside", async () => {
    const command = `find /proc/[a-z]* -maxdepth 2 -type f -writable 2>/dev/null; test -r /proc/sys/kernel/ostype`;
    expect((await member.run(command)).report).toBe('[exit code 0]');
    expect((await user.outside.run(command)).report.includes('/proc/')).toBe(process.geteuid() === 0);
  });

  test("a command's temporary files are its own", async () => {
    const file = `/tmp/muster-test-${process.pid}`;
    onTestFinished(() => user.outside.run(`rm -f ${file}`));
    const { succeeded } = await expectStopped(`touch ${file} && mktemp -u`, () => existsSync(file));
    expect(succeeded).toBe(true);
  });

  test.each([
    ['its settings', (run) => `printf '[core]\\nfsmonitor = ${run}\\n' >> .git/config`],
    ['the settings that it borrows', (run) => `printf '[core]\\nfsmonitor = ${run}\\n' >> .git/muster.config`],
    ['a hook', (run) => `printf '#!/bin/sh\\n${run}\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/*`],
    [
      'another common folder',
      (run) =>
        `cp -r .git x; rm x/commondir; git config -f x/config core.fsmonitor '${run}'; echo ../x > .git/commondir`,
    ],
    ['a new repository', (run) => `mv .git x && git init -q && git config core.fsmonitor '${run}'`],
  ])("a command cannot make the user's git in its worktree run code by %s", async (_, plant) => {
    onTestFinished(async () => {
      await user.outside.run('rm -f ~/ran');
      await user.worktreeFiles.checkOut(git(user.root, 'rev-parse', 'HEAD'));
    });
    await expectStopped(plant('touch ~/ran'), () => {
      git(user.worktree, 'commit', '--allow-empty', '--message', 'by the user');
      return existsSync(join(user.home, 'ran'));
    });
  });

  test('a command cannot read a key that is newer than its sandbox', async () => {
    await member.run('true');
    writeFiles(user.home, { '.kube/config': KEY });
    await expectStopped('cat ~/.kube/config', showsKey);
  });

  test("a command cannot read pi's keys in a folder that a variable names", async () => {
    writeFiles(user.home, { 'my-pi/auth.json': KEY });
    vi.stubEnv('PI_CODING_AGENT_DIR', '~/my-pi');
    await expectStopped('cat ~/my-pi/auth.json', showsKey);
  });

  test('what the outcome names as blocked, a policy can allow', async () => {
    vi.stubEnv('SERVICE_TOKEN', KEY);
    const command = 'mkdir -p ~/.tool/data; echo >> ~/notes.txt; cat ~/.aws/credentials; echo ${SERVICE_TOKEN:?}';
    const check = user.open();
    const { blocked, report } = await check.run(command);
    expect(report.split('\n').at(-1)).toBe(
      '[The sandbox blocked writing to ~/.tool/; writing to ~/notes.txt; reading ~/.aws, which may hold keys; the variable SERVICE_TOKEN, which looks like a secret.]',
    );
    check.policy.allowed = { write: [], read: [], variables: [] };
    for (const { kind, target } of blocked) check.policy.allowed[kind].push(target);
    expect((await check.run(command)).report).toBe(`${KEY}${KEY}\n[exit code 0]`);
  });

  test('a command can still do its work', async () => {
    const { report } = await member.run(`set -e
      head -1 ~/notes.txt
      echo b > b.txt; touch "$(mktemp)"; mkdir -p "$npm_config_cache" "$CARGO_HOME" "$XDG_CACHE_HOME"
      alias git='git -c user.name=Ann -c user.email=ann@localhost'; shopt -s expand_aliases
      git add b.txt; git commit -qm b; echo c >> b.txt; git stash -q; git stash pop -q; git diff --stat; git status -s
      cat "$npm_config_userconfig" "$PIP_CONFIG_FILE"`);
    expect(report).toMatch(/^plain notes\n b.txt \| 1 \+\n.*\n M b.txt\nregistry=http:\/\/mirror.test\/\n/);
    expect(report).toContain('index-url = http://mirror.test/simple\n[exit code 0]');
    // The library's placeholders would be here while the sandbox runs.
    expect(readdirSync(user.worktree)).toEqual(['.git', '.gitignore', 'a.txt', 'b.txt']);
  });

  test("a read-only member changes none of its worktree's files, and its tests can write where git ignores it", async () => {
    const { folder } = await user.checkOut('3');
    writeFiles(folder, { 'node_modules/kept': '', '.env': '', 'only-ignored/.env': '' });
    const reader = user.open({ worktree: folder, writable: false });
    for (const command of [
      'echo harm > a.txt',
      'touch new',
      'echo harm > .env',
      'touch only-ignored/new',
      'git rm -q --cached a.txt',
    ]) {
      expect((await reader.run(command)).report).toMatch(/Read-only file system/);
      expect((await user.outside.run(command, { cwd: folder })).succeeded).toBe(true);
    }
    expect((await reader.run('touch node_modules/cache dist/a.js && git status && git diff')).succeeded).toBe(true);
  });
});

test('a home, a repository and worktrees in /tmp are as they would be elsewhere', async () => {
  const { report } = await (await makeUser({ inHome: IN_HOME, parent: '/tmp' })).open().run(`exec 2>/dev/null
    cat ~/notes.txt ~/.ssh/* ~/.local/state/muster/folders/f/teams/t/*.jsonl
    touch b ~/project/c; git status -s; ls ~/project`);
  expect(report).toBe('plain notes\n?? b\na.txt\n[exit code 0]');
});

test('a cache that has grown too large is emptied, and nothing that a link in it leads to', async () => {
  const { around, home, root, open } = await makeUser();
  const cwd = cacheFolder(around, 'members');
  const member = open();
  await member.run('mkdir go; head -c 300000 /dev/urandom > go/large; chmod -R a-w go; ln -s ~/project link', { cwd });
  async function leftAt(maxKib) {
    rmSync(`${cwd}.measured`);
    const { command, env } = await upkeepOf(cwd, home, { isShared: false, maxKib });
    await member.run(command, { cwd, env });
    return readdirSync(cwd);
  }
  expect(await leftAt(1000)).toEqual(['cargo', 'go', 'link', 'xdg']);
  expect(await leftAt(200)).toEqual(['cargo', 'xdg']);
  expect(existsSync(join(root, 'a.txt'))).toBe(true);
});
