import { expect, test } from 'vitest';
import { whyNameIsRefused } from '../../../src/platform/files';
import { defaultWorktreeFolder } from '../../../src/platform/folders';
import { whyNoSandbox } from '../../../src/platform/traits';
import { explainFailure } from '../../../src/workspace/failures';

test.for([
  ['linux', { HOME: '/home/u' }, '/the storage/worktrees'],
  ['linux', { XDG_STATE_HOME: '/state' }, '/the storage/worktrees'],
  ['darwin', { HOME: '/Users/u' }, '/Users/u/.muster/worktrees'],
  ['darwin', { HOME: '/Users/u', XDG_STATE_HOME: '/state' }, '/state/muster/worktrees'],
  ['win32', { USERPROFILE: '/Users/u', HOME: '/network' }, '/Users/u/.muster/worktrees'],
])('on %s with %j, worktrees go to %s', ([platform, env, folder]) => {
  expect(defaultWorktreeFolder('/the storage', env, platform).replaceAll('\\', '/')).toBe(folder);
});

test.for(['nul', 'src/AUX.js', 'con/a', 'com1 .txt', 'CONIN$', 'a:stream', 'what?', 'a./b', 'a '])(
  'only Windows refuses the name %j',
  (path) => {
    expect(whyNameIsRefused(path, 'win32')).toMatch(/^Windows /);
    expect(whyNameIsRefused(path, 'darwin')).toBeUndefined();
  },
);

test.for(['null', 'src/auxiliary.js', 'a.nul', 'com10', '.env', 'a b/é'])('Windows allows the name %j', (path) => {
  expect(whyNameIsRefused(path, 'win32')).toBeUndefined();
});

test('on Windows, a member is told to try again when a file stays held, and not to leave it alone', () => {
  const error = Object.assign(new Error('refused'), { code: 'EPERM' });
  expect(() => explainFailure('write a', 'win32')(error)).toThrow(/another program has it open.*try again/);
  expect(() => explainFailure('write a', 'linux')(error)).toThrow('leave it alone');
});

test.for([
  ['linux', 'arm64', true],
  ['linux', 'arm', false],
  ['darwin', 'arm64', true],
  ['win32', 'x64', false],
  ['freebsd', 'x64', false],
])('%s on %s can have a sandbox: %s', ([platform, arch, can]) => {
  expect(whyNoSandbox({ platform, arch }) === undefined).toBe(can);
});
