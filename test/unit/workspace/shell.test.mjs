import { expect, test } from 'vitest';
import { startCommand } from '../../../src/workspace/command';
import { bash } from '../../../src/platform/shells';
import { scratchFolder } from '../../support/rig.mjs';

test('a command that is given input does not run ~/.bashrc', async () => {
  const home = scratchFolder({ '.bashrc': 'echo from bashrc' });
  const options = { cwd: home, env: { HOME: home, SHLVL: '0' }, input: 'given', signal: new AbortController().signal };
  expect((await startCommand(bash, 'cat', options).done).report).toBe('given\n[exit code 0]');
});
