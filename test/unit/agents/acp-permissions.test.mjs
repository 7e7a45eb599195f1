import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mayRun } from '../../../src/hosts/acp/permissions';
import { isAlwaysAllowed } from '../../../src/permissions/judge';
import { scratchFolder } from '../../support/rig.mjs';

test("an agent's allowed command asks when a link would take it out of its folder", async () => {
  const cwd = scratchFolder({ 'in/a': '' });
  symlinkSync(scratchFolder({ secret: 'x' }), join(cwd, 'out'));
  const rules = { allowedCommands: ['ls', 'git diff'], allowedPaths: [] };
  const seat = {
    cwd,
    member: {},
    rules: () => ({ permissions: 'edit' }),
    ask: async ({ reach }) => isAlwaysAllowed(rules, reach),
  };
  const runs = (command) => mayRun(seat, { toolCallId: 'one', kind: 'execute', rawInput: { command } }, undefined);
  expect(await Promise.all(['ls in/', 'ls out/', 'git diff out/secret in/a'].map(runs))).toEqual([true, false, false]);
});
