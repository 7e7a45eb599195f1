import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowRequest, refuseRequest } from '../../../src/app/user-actions/answers';
import { pauseTeam, resumeTeam } from '../../../src/app/user-actions/teams';
import { notebook, openWorkshop, run, write } from '../merging/workshop.mjs';

/** Gives a team in which ann's call waits for its turn in her worktree, as it does behind a setup, until `release`. */
async function waitingWith(made, settings) {
  const shop = await openWorkshop({ members: ['ann'], settings });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('first.txt', ''));
  const { integration } = shop.team;
  const act = integration.act.bind(integration);
  const step = notebook();
  const isWaiting = new Promise((resolve) => {
    integration.act = (...args) => {
      integration.act = act;
      void integration.worktrees.use('ann', () => expect.poll(() => existsSync(step.path)).toBe(true));
      resolve();
      return act(...args);
    };
  });
  await shop.begin('ann', made);
  await isWaiting;
  return { shop, release: step.open, hasRun: () => existsSync(join(shop.folderOf('ann'), 'b.txt')) };
}

async function asked(shop) {
  await shop.until(({ approvals }) => approvals.size > 0);
  return [...shop.state.approvals.values()][0];
}

test.for([
  ['a command', run('touch b.txt'), {}, { permissions: 'edit' }],
  ['an edit', write('b.txt', 'b'), {}, { permissions: 'ask' }],
  [
    'a listed command',
    run('touch b.txt'),
    { permissions: 'edit', allowedCommands: ['touch'] },
    { allowedCommands: [] },
  ],
])('%s that waits for its worktree asks once the settings are stricter', async ([, made, before, after]) => {
  const { shop, release, hasRun } = await waitingWith(made, before);
  Object.assign(shop.settings, after);
  release();
  const { id } = await asked(shop);
  expect(hasRun()).toBe(false);
  await allowRequest(shop.team, id);
  await shop.request('ann');
  expect(hasRun()).toBe(true);
});

test('a command that waits is refused once its tool is turned off', async () => {
  const { shop, release, hasRun } = await waitingWith(run('touch b.txt'));
  shop.settings.disabledTools = ['run_command'];
  release();
  expect([(await shop.request('ann')).results[0].output, hasRun()]).toEqual([
    expect.stringContaining('muster.tools.disabled'),
    false,
  ]);
});

test('a command that waits does not start in a paused team, and is judged again on resuming', async () => {
  const { shop, release, hasRun } = await waitingWith(run('touch b.txt'));
  await pauseTeam(shop.team);
  release();
  await shop.team.integration.worktrees.use('ann', async () => undefined);
  shop.settings.permissions = 'edit';
  await resumeTeam(shop.team);
  await refuseRequest(shop.team, (await asked(shop)).id);
  expect([(await shop.request('ann')).results[0].output, hasRun()]).toEqual([
    expect.stringContaining('The user refused'),
    false,
  ]);
});

test('a command that waits pauses the team if a permission has become invalid', async () => {
  const { shop, release, hasRun } = await waitingWith(run('touch b.txt'));
  shop.settings.invalidLimits = [{ key: 'tools.disabled', text: 'It must be a list.' }];
  release();
  expect([await shop.paused(), hasRun()]).toEqual([{ cause: 'settings', detail: 'It must be a list.' }, false]);
  await expect
    .poll(() => shop.team.viewOf(shop.team.state.members.get('ann')))
    .toMatchObject({ status: 'waiting', activity: 'a setting to be mended' });
});
