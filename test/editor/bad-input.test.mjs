import { expect, test } from 'vitest';
import { openEditor } from '../support/editor/index.mjs';
import { choose, goalBox } from '../support/editor/start-form.mjs';

test('with no folder, chat, a command, the tree and the API all say that one is needed', async () => {
  const editor = await openEditor({ project: null });
  await editor.chat('@team do something');
  expect(await editor.finishedReply()).toContain('Muster needs a folder to work in. Open one with File > Open Folder');
  await editor.command('muster.startTeam');
  await editor.notification('needs a folder').waitFor();
  await editor.palette('Muster: Show Team');
  await editor.page.getByText('A team needs a folder to work in').waitFor();
  expect((await editor.callTool('team_create', { team_name: 'x' })).error.message).toContain('needs a folder');
});

test('with no model Muster says how to get one; the form remembers the chosen one; refused consent pauses the team', async () => {
  const editor = await openEditor({ models: [] });
  await editor.command('muster.startTeam', 'first try');
  await editor.notification('No language model is available. Sign in').waitFor();
  expect((await editor.callTool('list_teammates')).error.code).toBe('NO_TEAM');
  await editor.command('muster.showTeam');
  await editor.page.locator('.welcome-view', { hasText: 'first be asked for an API key' }).waitFor();

  await editor.offerModels([{ id: 'open' }, { id: 'guarded', requiresAuthorization: true }]);
  await editor.page.getByRole('button', { name: 'Take the walkthrough' }).click();
  const step = editor.page.locator('.getting-started-step', { hasText: 'Start a team' });
  await step.getByRole('button', { name: 'Start Team' }).click();
  const page = await editor.view('Team');
  await choose(page, { Lead: 'guarded' });
  await goalBox(page).fill('second try');
  await goalBox(page).press('Enter');
  await editor.dialogAction('Cancel', 'wants to access the language models');
  const pause = page.locator('.queue article', { hasText: 'Muster was not allowed to use scripted/guarded' });
  await pause.waitFor();
  expect(editor.model.requests).toEqual([]);

  await pause.getByRole('button', { name: 'Resume' }).click();
  await editor.dialogAction('Allow', 'wants to access the language models');
  await page.getByRole('tab', { name: 'Result', selected: true }).waitFor();
  expect(editor.model.requests.map(({ mail }) => mail[0].content)).toEqual(['second try']);
  expect(
    (await editor.callTool('team_create', { team_name: 'next', members: [{ name: 'ann' }] })).value.members[1].model,
  ).toBe('scripted/guarded');
});
