import { EventEmitter, on } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { consentsIn } from '../../src/app/memory';
import { inboxOf } from '../../src/team/model/state';
import { setUp } from '../support/agents/pi.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

test('pi follows the allowed commands, Always Allow, and permissions that change in mid-turn', async () => {
  const events = new EventEmitter();
  const requests = on(events, 'request');
  const next = async () => (await requests.next()).value[0];
  const script = (seen) => new Promise((reply) => events.emit('request', { ...seen, reply }));
  const rig = await startAgentRig({ agents: { pi: setUp }, script, files: { 'a.txt': 'a' } });
  symlinkSync(scratchFolder({ secret: '' }), join(rig.root, 'out'));
  await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host: 'pi', prompt: 'Go.' }] });
  let request = await next();
  const [pane] = await rig.tmux.titles();
  const screen = async () => (await rig.tmux.screen(pane)).replace(/\s+/g, ' ');

  /** With `keys` it must ask, and gives what it has shown. Without, a question would leave the test waiting. */
  async function bash(command, keys) {
    request.reply(call('bash', { command }));
    if (keys) await expect.poll(screen).toContain(`Run this command? ${command}`);
    const shown = await screen();
    if (keys) await rig.tmux.type(pane, keys);
    request = await next();
    return { shown, output: request.results[0].output };
  }

  expect((await bash('ls')).output).toContain('a.txt');
  for (const line of ['ls out/', 'ls > list.txt']) {
    const { shown, output } = await bash(line, ['Enter']);
    expect([shown.includes('Always allow'), output]).toEqual([false, expect.stringContaining('did not approve')]);
  }

  const { shown } = await bash('ls && touch b.txt', ['Down', 'Down', 'Enter']);
  expect(shown).toContain('Always allow in this workspace: touch b.txt');
  expect([existsSync(join(rig.root, 'b.txt')), consentsIn(rig.muster.memory).commands]).toEqual([
    true,
    ['touch b.txt'],
  ]);
  expect(inboxOf(rig.team.state, 'user').all.at(-1).content).toContain('terminal of ann: touch b.txt');
  await bash('touch b.txt c.txt');
  expect(existsSync(join(rig.root, 'c.txt'))).toBe(true);

  Object.assign(rig.muster.settings(), { permissions: 'ask', allowedCommands: [] });
  expect((await bash('pwd', ['Enter'])).output).toContain('did not approve');
  request.reply(call('write', { path: 'd.txt', content: 'd' }));
  await expect.poll(screen).toContain('Change this file? d.txt');
});
