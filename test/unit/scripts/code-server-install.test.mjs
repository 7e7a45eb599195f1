// The install of code-server on a machine with no conda, against a server on loopback that stands in for GitHub.
import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { noBuildFor, releaseFor } from '../../../scripts/code-server-install.mjs';
import { ensureProgram } from '../../../scripts/prerequisites.mjs';
import { root } from '../../../scripts/project.mjs';

const NAME = 'code-server-4.114.0-linux-amd64';
const INSTALL = `
  import { ensureCodeServer } from './scripts/code-server-install.mjs';
  import { explain } from './scripts/prerequisites.mjs';
  try {
    console.log(JSON.stringify(ensureCodeServer(JSON.parse(process.env.RELEASE))));
  } catch (error) {
    explain(error);
  }`;

const sha256Of = (bytes) => createHash('sha256').update(bytes).digest('hex');
const whole = (response, archive) => response.end(archive);
const half = (response, archive, then) =>
  response.writeHead(200, { 'content-length': archive.length }).write(archive.subarray(0, archive.length / 2), then);

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
}

/** Has the real archive's layout: one folder, with the editor's own Node in `lib`. */
function makeArchive(folder) {
  write(join(folder, NAME, 'lib/node'), '#!/bin/sh\necho "started $1"\n');
  write(join(folder, NAME, 'out/node/entry.js'), randomBytes(20_000));
  return execFileSync('tar', ['-czf', '-', '-C', folder, NAME]);
}

/** An empty cache, a PATH with no conda, and a release whose address redirects, as GitHub's do. */
async function machineWith(send) {
  const folder = mkdtempSync(join(tmpdir(), 'muster install-'));
  const [bin, archive] = [join(folder, 'bin'), makeArchive(folder)];
  mkdirSync(bin);
  for (const name of ['curl', 'tar', 'gzip']) symlinkSync(ensureProgram(name), join(bin, name));
  const machine = { bin, archive, send, requests: [], cached: () => readdirSync(join(folder, 'muster')) };
  const server = createServer((request, response) => {
    machine.requests.push(request.url);
    if (request.url === '/asset') machine.send(response, archive);
    else response.writeHead(302, { location: '/asset' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });

  machine.install = async ({ sha256 } = { sha256: sha256Of(archive) }) => {
    const release = { url: `http://127.0.0.1:${server.address().port}/${NAME}.tar.gz`, sha256 };
    const env = { PATH: bin, XDG_CACHE_HOME: folder, RELEASE: JSON.stringify(release) };
    const options = { cwd: root, env, detached: true };
    const child = spawn(process.execPath, ['--input-type=module', '-e', INSTALL], options);
    machine.pressCtrlC = () => process.kill(-child.pid, 'SIGINT');
    const [[status], output, error] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    return { status, error, command: status === 0 && JSON.parse(output.trim().split('\n').at(-1)) };
  };
  return machine;
}

async function expectInstalls(machine, pin) {
  const { error, command } = await machine.install(pin);
  expect(error).toBe('');
  const [node, entry] = command;
  expect(execFileSync(node, [entry], { encoding: 'utf8' })).toBe(`started ${entry}\n`);
  expect(readFileSync(entry)).toHaveLength(20_000);
  expect(machine.cached()).toEqual(['code-server-4.114.0-release']);
}

/** One line names the cause, and nothing is left in the cache. */
function expectRefused(machine, { status, error }, cause) {
  expect(error.trim().split('\n')).toEqual([expect.stringMatching(cause)]);
  expect([status, machine.cached()]).toEqual([1, []]);
}

test('the release is downloaded through a redirect, and only once', async () => {
  const machine = await machineWith(whole);
  await expectInstalls(machine);
  await expectInstalls(machine);
  expect(machine.requests).toEqual([`/${NAME}.tar.gz`, '/asset']);
});

test('the release is also used when conda fails', async () => {
  const machine = await machineWith(whole);
  write(join(machine.bin, 'conda'), '#!/bin/sh\nexit 1\n');
  await expectInstalls(machine);
});

test.for([
  ['is not found', (response) => response.writeHead(404).end(), /could not be downloaded.*404/],
  ['is cut off', (response, archive) => half(response, archive, () => response.destroy()), /could not be downloaded/],
  ['has another checksum', (response) => response.end('other'), `checksum is ${sha256Of('other')} and should be`],
])('a download that %s leaves nothing, and the next try works', async ([, send, cause]) => {
  const machine = await machineWith(send);
  expectRefused(machine, await machine.install(), cause);
  machine.send = whole;
  await expectInstalls(machine);
});

test('an archive with no known checksum is refused if it is damaged, and installed if it is whole', async () => {
  const machine = await machineWith((response, archive) => response.end(archive.subarray(0, -5000)));
  expectRefused(machine, await machine.install({}), /could not be unpacked/);
  machine.send = whole;
  await expectInstalls(machine, {});
});

test('Ctrl+C during the download leaves nothing', async () => {
  const machine = await machineWith((response, archive) => half(response, archive, () => machine.pressCtrlC()));
  expectRefused(machine, await machine.install(), /could not be downloaded \(SIGINT\)/);
});

test('a missing curl is named', async () => {
  const machine = await machineWith(whole);
  rmSync(join(machine.bin, 'curl'));
  expect((await machine.install()).error).toMatch(/^curl is missing: .*install curl.*\n$/);
});

test.for([
  ['linux', 'x64', 'linux-amd64'],
  ['linux', 'arm64', 'linux-arm64'],
  ['darwin', 'arm64', 'macos-arm64'],
  ['darwin', 'x64', 'macos-amd64'],
])("%s on %s gets the archive that code-server's release process names", ([platform, arch, name]) => {
  expect(releaseFor({ platform, arch })).toEqual({
    url: `https://github.com/coder/code-server/releases/download/v4.114.0/code-server-4.114.0-${name}.tar.gz`,
    sha256: name === 'macos-amd64' ? undefined : expect.stringMatching(/^[\da-f]{64}$/),
  });
});

test.for([
  ['win32', 'x64', /for Windows\. Install VS Code.*WSL/],
  ['freebsd', 'x64', /for freebsd on x64\. Install VS Code(?!.*WSL)/],
])('%s on %s has no archive, and is told what to do', ([platform, arch, advice]) => {
  expect(releaseFor({ platform, arch })).toBeUndefined();
  expect(noBuildFor({ platform, arch }).message).toMatch(advice);
});
