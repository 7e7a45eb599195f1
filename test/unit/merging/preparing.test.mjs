import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { commands, notebook, openWorkshop, run, write } from './workshop.mjs';

const SPARE = 'muster.spare';
const isPrepared = (holder) => (state) => state.worktrees.get(holder)?.prepared !== undefined;

/** `runsIn` counts the setups that have begun in a folder. */
async function planning(more = 'true') {
  const log = notebook();
  const setup = `pwd -P >> ${log.path} && echo built > installed && ${more}`;
  const shop = await openWorkshop({ goal: 'go', settings: { projectCommands: commands({ setup }), review: 'off' } });
  return { shop, runsIn: (folder) => log.lines().filter((line) => line === realpathSync(folder)).length };
}

test('a lead that works alone gets the worktree that was set up while it planned, also after a restart', async () => {
  const { shop: first, runsIn } = await planning();
  await first.until(isPrepared(SPARE));
  const folder = first.folderOf(SPARE);

  const shop = await first.restart();
  expect((await shop.act('lead', run('cat installed'), write('b.txt', 'b')))[0]).toContain('built');
  expect([shop.folderOf('lead'), runsIn(folder)]).toEqual([folder, 1]);
  expect([...shop.state.worktrees.keys()].sort()).toEqual(['lead', 'muster']);
  await shop.endTurn('lead');
  await shop.judged('task-1');
  expect(await shop.changed('task-1')).toEqual(['b.txt']);
});

test('teammates with a task are set up before their first command, a blocked one too, and no other', async () => {
  const { shop, runsIn } = await planning();
  await shop.until(isPrepared(SPARE));
  await shop.act(
    'lead',
    call('spawn_teammate', { name: 'cy' }),
    call('team_task_create', { subject: 'first', owner: 'ann' }),
    call('team_task_create', { subject: 'second', owner: 'bob', blocked_by: ['task-1'] }),
  );
  for (const name of ['ann', 'bob']) await shop.until(isPrepared(name));
  await shop.act('ann', run('true'));
  expect(['ann', 'bob'].map((name) => runsIn(shop.folderOf(name)))).toEqual([1, 1]);
  expect([...shop.state.worktrees.keys()].sort()).toEqual(['ann', 'bob', 'muster']);
});

test('a member that comes while the spare is set up waits for it, and is told if the setup fails', async () => {
  const gate = notebook();
  const { shop } = await planning(`mkdir .venv && ${gate.awaited} && echo bro''ken && false`);
  await shop.until(({ worktrees }) => worktrees.get(SPARE)?.beforeSetup);
  const folder = shop.folderOf(SPARE);
  await shop.begin('lead', run('true'));
  gate.open();
  expect(await shop.mailTo('lead')).toMatch(/The setup of your worktree has failed[^]*broken/);
  expect(shop.folderOf('lead')).toBe(folder);
});
