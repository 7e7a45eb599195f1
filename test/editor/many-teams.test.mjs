import { readdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openEditor, teamsFolder } from '../support/editor/index.mjs';

test('teams can be selected, read when archived, exported, deleted, and recovered after their folder has moved', async () => {
  const editor = await openEditor({ script: ({ mail }) => `Report on ${mail[0].content}` });
  const names = () =>
    editor.evaluate(async ({ muster }) =>
      Promise.all((await muster.teams({ archived: true })).map(async (team) => (await team.info()).name)),
    );
  for (const goal of ['alpha', 'beta', 'gamma']) {
    await editor.command('muster.startTeam', goal);
    await editor.rows(new RegExp(`^${goal}.*report`)).waitFor();
  }
  await editor.palette('Muster: Shut Down Team');
  await editor
    .rows(/^gamma/)
    .first()
    .waitFor({ state: 'detached' });
  await editor.palette('Muster: Select Team');
  await editor.pick('alpha');
  await editor.webview().getByRole('feed').getByText('Report on alpha').waitFor();
  await editor.reload();
  expect((await editor.callTool('read_goal')).value.goal).toBe('alpha');

  await editor.palette('Muster: Select Team');
  await editor.pick('gamma');
  await editor.rows(/gamma.*archived/).waitFor();
  await editor.webview().getByRole('feed').getByText('Report on gamma').waitFor();
  await editor.webview().getByText('archived and can only be read').waitFor();

  async function exported(format) {
    await editor.rowMenu('Export Team', /gamma.*archived/);
    await editor.pick(format);
    return editor.read(await editor.acceptSave());
  }
  expect(await exported('Markdown')).toMatch(
    /^# gamma\n[^]*## Goal 1[^]*Report on gamma[^]*\*\*user\*\* to \*\*lead\*\*/,
  );
  expect(JSON.parse(await exported('JSON'))).toMatchObject({
    team: { name: 'gamma', status: 'archived' },
    goals: [{ text: 'gamma', report: 'Report on gamma' }],
    members: [
      { name: 'lead', transcript: [{ kind: 'briefing' }, { kind: 'mail', messages: ['msg-1'] }, { kind: 'reply' }] },
    ],
  });

  await editor.rowMenu('Delete Team', /^beta/);
  await editor.dialogAction('Cancel', 'Delete beta?');
  expect(await names()).toEqual(['gamma', 'beta', 'alpha']);
  await editor.rowMenu('Delete Team', /^beta/);
  await editor.dialogAction('Delete', 'Delete beta?');
  await expect.poll(names).toEqual(['gamma', 'alpha']);
  expect(readdirSync(teamsFolder(editor))).toHaveLength(2);

  renameSync(editor.folder, `${editor.folder}-moved`);
  await editor.load(`${editor.url}-moved`);
  expect(await names()).toEqual([]);
  await editor.palette('Muster: Show Team');
  await editor.page.getByRole('button', { name: 'Recover Teams' }).click();
  await editor.pick(editor.folder);
  await editor.notification('Recovered 2 teams').waitFor();
  expect(await names()).toEqual(['gamma', 'alpha']);
  await editor.command('muster.continueTeam', 'more');
  expect((await editor.model.request(({ mail }) => mail[0].content === 'more')).allMail[0].content).toBe('alpha');
});
