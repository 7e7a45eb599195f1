// `npm run test:desktop` with the real @vscode/test-electron and the real package, on a stand-in for the editor.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { packageMuster } from '../../scripts/package.mjs';
import { ensureProgram } from '../../scripts/prerequisites.mjs';
import { root } from '../../scripts/project.mjs';
import { runOnDesktop } from '../editor/in-host/desktop.mjs';
import { writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';

const STAND_IN = join(import.meta.dirname, 'desktop-stand-in.mjs');
const RUNNER = join(root, 'test/editor/in-host/run-tests.mjs');
/** The length of /private/var/folders/<2 characters>/<30 characters>/T. */
const MACOS_TMPDIR_LENGTH = 56;

/** Lays the stand-in out in `folder` like an unpacked VS Code for Linux, and gives its executable. */
function unpackStandIn(folder) {
  for (const [path, program] of Object.entries({ code: 'window', 'bin/code': 'cli' })) {
    writeFiles(folder, { [path]: `#!/bin/sh\nexec '${process.execPath}' '${STAND_IN}' ${program} "$@"\n` });
    chmodSync(join(folder, path), 0o755);
  }
  return join(folder, 'code');
}

beforeAll(() => ensureProgram('unzip'));
beforeEach(() => void vi.stubEnv('DISPLAY', 'stand-in'));
afterEach(() => vi.unstubAllEnvs());

describe('the launcher', () => {
  let packaged;
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'muster-'));
    packaged = await packageMuster(join(folder, 'muster.vsix'));
    return () => rmSync(folder, { recursive: true });
  });

  /** `run` is the source of the suite's function. The temporary folder is as long as on macOS, and has a space. */
  function launch(run, vsix = packaged) {
    const folder = scratchFolder({
      'suite.mjs': `import { runTests } from ${JSON.stringify(RUNNER)};\nexport const run = ${run};`,
    });
    const temporary = join(folder, 'a b').padEnd(MACOS_TMPDIR_LENGTH, 'c');
    mkdirSync(temporary);
    vi.stubEnv('TMPDIR', temporary);
    const [executable, logs] = [unpackStandIn(join(folder, 'VS Code')), join(folder, 'logs')];
    return { temporary, logs, passed: runOnDesktop({ executable, vsix, suite: join(folder, 'suite.mjs'), logs }) };
  }

  test('installs the package, runs the suite and leaves nothing behind', async () => {
    const { passed, temporary, logs } = launch('() => runTests({ first() {}, async second() {} })');
    expect(await passed).toEqual(['first', 'second']);
    expect(readdirSync(temporary)).toEqual([]);
    expect(existsSync(logs)).toBe(false);
  });

  test("keeps away from the user's state folder, and from the editor that it was started in", async () => {
    const own = scratchFolder();
    for (const name of ['VSCODE_IPC_HOOK_CLI', 'VSCODE_PORTABLE', 'XDG_STATE_HOME']) vi.stubEnv(name, own);
    vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
    const { passed, temporary } = launch('() => runTests({ [process.env.XDG_STATE_HOME]() {} })');
    expect(await passed).toEqual([expect.stringContaining(temporary)]);
  });

  test.for([
    ['fails', "() => runTests({ async broken() { throw new Error('on purpose'); } })"],
    ['never ends', '() => runTests({ endless: () => new Promise(() => setInterval(() => {}, 1000)) }, 50)'],
  ])("fails, and keeps the editor's logs, if a test %s", async ([, run]) => {
    const { passed, logs, temporary } = launch(run);
    await expect(passed).rejects.toThrow(`failed with code 1. The editor's logs are in ${logs}.`);
    expect(readdirSync(logs)).toEqual(['main.log']);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test('fails if the editor exits with 0 before the last test', async () => {
    const { passed } = launch('() => runTests({ first() {}, closes: () => process.exit(0) })');
    await expect(passed).rejects.toThrow('before the suite had finished');
  });

  test('fails if the package cannot be installed', async () => {
    const vsix = join(scratchFolder({ 'muster.vsix': 'not an archive' }), 'muster.vsix');
    await expect(launch('() => runTests({ first() {} })', vsix).passed).rejects.toThrow(`could not install ${vsix}`);
  });
});

describe('the script', () => {
  /** The library's requests go to a proxy on loopback, which refuses them. */
  async function runScript(cacheHome, ...args) {
    const asked = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const address = `http://127.0.0.1:${proxy.address().port}`;
    const env = { ...process.env, XDG_CACHE_HOME: cacheHome, npm_config_https_proxy: address };
    return new Promise((resolve) =>
      execFile(process.execPath, [join(root, 'scripts/desktop-test.mjs'), ...args], { env }, (error, _, stderr) =>
        resolve({ status: error?.code ?? 0, stderr, asked }),
      ),
    );
  }

  test('runs the real suite in the oldest supported release, and fails where that has no API', async () => {
    const cacheHome = scratchFolder();
    const { engines } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    const download = join(cacheHome, `muster/vscode/vscode-linux-${process.arch}-${engines.vscode.slice(1)}`);
    unpackStandIn(download);
    writeFiles(download, { 'is-complete': '' });
    onTestFinished(() => rmSync(join(root, 'out/failures/desktop'), { recursive: true, force: true }));
    expect(await runScript(cacheHome, 'oldest')).toEqual({
      status: 1,
      stderr: expect.stringContaining('Failed: activates, and exports its API'),
      asked: [],
    });
  });

  test('says so if the editor cannot be downloaded', async () => {
    expect(await runScript(join(scratchFolder(), 'new'))).toEqual({
      status: 1,
      stderr: expect.stringMatching(/^VS Code stable could not be downloaded from .+: (?!undefined).+\n$/m),
      asked: ['update.code.visualstudio.com:443'],
    });
  });

  test('says how to get a display if there is none', async () => {
    for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, undefined);
    expect(await runScript(scratchFolder())).toEqual({
      status: 1,
      stderr: expect.stringContaining('xvfb-run'),
      asked: [],
    });
  });
});
