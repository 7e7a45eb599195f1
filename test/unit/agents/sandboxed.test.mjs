import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hidingHome } from '../../../src/hosts/agent/sandboxed';
import { guardCommand } from '../../../src/hosts/claude-code/sandbox-guard';
import { sandboxRefusal } from '../../../src/hosts/pi/file-limits';
import { openOwnHost } from '../../support/agents/own-host.mjs';
import { scratchFolder } from '../../support/rig.mjs';

test('a registered host is given edit, and no sandbox', async () => {
  const stage = await openOwnHost({ settings: { permissions: 'sandbox' } });
  const seat = await stage.seat('ann');
  expect([seat.permissions, seat.rules().permissions, seat.sandbox]).toEqual(['edit', 'edit', undefined]);
  expect(stage.team.state.members.get('ann').notes['muster.sandboxed']).toBe('false');
});

test("a command of Claude Code's runs only where its sandbox has set its variable", () => {
  const { command } = guardCommand(JSON.stringify({ tool_input: { command: 'echo ran' } })).hookSpecificOutput
    .updatedInput;
  const run = (env) => execFileSync('/bin/sh', ['-c', command], { env, encoding: 'utf8', stdio: 'pipe' });
  expect(run({ SANDBOX_RUNTIME: '1' })).toBe('ran\n');
  expect(() => run({})).toThrow(/\nNot run: /);
});

test("an agent's own sandbox is given each hidden place once, and only exceptions that are needed", () => {
  const given = {
    hidden: ['/editor', '/editor/teams', '/editor/shown/keys'],
    readable: ['/project', '/editor/shown', '/editor/worktree'],
    write: ['/editor/worktree'],
  };
  expect(hidingHome(given, '/agent', ['skills'])).toMatchObject({
    hidden: ['/editor', '/editor/shown/keys', '/agent'],
    readable: ['/editor/shown', '/agent/skills'],
  });
});

test.for([
  ['grep', '.', false],
  ['ls', '../..', false],
  ['grep', '../..', true],
  ['find', '../..', true],
  ['ls', '..', true],
  ['read', '../journal', true],
  ['read', "../../ann's keys/one", true],
])("whether pi's %s of %s is blocked, in a worktree in a hidden place, is %s", async ([toolName, path, isBlocked]) => {
  const home = scratchFolder({ 'storage/journal': '', 'storage/worktree/a.txt': '', 'ann\u2019s keys/one': '' });
  const worktree = join(home, 'storage/worktree');
  const limits = { hidden: [join(home, 'storage'), join(home, 'ann\u2019s keys')], readable: [worktree] };
  const refusal = await sandboxRefusal({ toolName, input: { path } }, { cwd: worktree, worktree }, limits);
  expect(refusal !== undefined).toBe(isBlocked);
});
