import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createSandboxes } from '../../src/sandbox';
import { explainFailure, trySandbox } from '../../src/sandbox/availability';
import { writeFiles } from '../support/repository.mjs';
import { makeUser } from '../unit/sandbox/rig.mjs';

test('a missing program is named with the command that installs it, and is found at the next try', async () => {
  const { top, sandboxes } = await makeUser();
  const { PATH } = process.env;
  writeFiles(top, { 'bin/dnf': '', 'bin/which': '' });
  execFileSync('chmod', ['-R', '+x', join(top, 'bin')]);
  vi.stubEnv('PATH', join(top, 'bin'));
  const missing = await sandboxes.availability();
  expect(missing).toEqual({
    available: false,
    reason: 'The sandbox needs bubblewrap and socat, which are not installed.',
    remedy: expect.stringMatching(/^(sudo )?dnf install bubblewrap socat$/),
  });

  vi.stubEnv('PATH', PATH);
  expect(await sandboxes.availability()).toBe(missing);
  expect(await sandboxes.availability({ again: true })).toEqual({ available: true });
});

test('where user namespaces are forbidden, the setting is named', async () => {
  const { around } = await makeUser();
  const script = `
    const around = ${JSON.stringify(around)};
    require(around.runtime.dist + '/sandboxes.lazy.js').trySandbox(around).then((found) => console.log(JSON.stringify(found)));`;
  // The limit is set in a namespace of this test's own, and holds only there.
  const limited = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"';
  const output = execFileSync('unshare', [
    '--user',
    '--map-root-user',
    'sh',
    '-c',
    limited,
    'sh',
    process.execPath,
    '-e',
    script,
  ]);
  expect(JSON.parse(output)).toMatchObject({ available: false, remedy: 'sysctl -w user.max_user_namespaces=15000' });
});

test("AppArmor's setting is blamed only if it is on", async () => {
  const { top } = await makeUser();
  const problem = 'The sandbox could not be started: bwrap: setting up uid map: Permission denied';
  expect((await explainFailure(problem, top)).reason).toContain(problem);
  writeFiles(top, { 'kernel/apparmor_restrict_unprivileged_userns': '1\n' });
  expect((await explainFailure(problem, top)).remedy).toMatch(
    /sysctl -w kernel.apparmor_restrict_unprivileged_userns=0$/,
  );
});

test('Windows has no sandbox', async () => {
  expect((await trySandbox(undefined, { platform: 'win32', arch: 'x64' })).reason).toContain('no sandbox on Windows');
});

test('without the helper that closes Unix sockets, no command runs', async () => {
  const { top, around, worktree } = await makeUser();
  const dist = join(top, 'dist');
  cpSync(around.runtime.dist, dist, { recursive: true });
  rmSync(join(dist, 'vendor/seccomp'), { recursive: true });
  const sandbox = createSandboxes({ ...around, runtime: { ...around.runtime, dist } }).open(() => ({
    worktree,
    writable: true,
    caches: 'check',
  }));
  for (const attempt of [1, 2]) {
    const { done } = sandbox.start(`touch ${attempt}`, { cwd: worktree, signal: new AbortController().signal });
    await expect(done).rejects.toThrow('apply-seccomp is missing');
    expect(existsSync(join(worktree, String(attempt)))).toBe(false);
  }
  await sandbox.close();
});
