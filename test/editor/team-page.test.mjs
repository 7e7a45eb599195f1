// The one page of a team, from its goal to Apply.
import { mkdtempSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ensureAgentClis } from '../../scripts/agent-clis.mjs';
import { startModelServer } from '../support/agents/model-server.mjs';
import { setUp as setUpPi } from '../support/agents/pi.mjs';
import { attempting, preferring, scriptOf } from '../support/attempts.mjs';
import { overflowing, seriousFaults, THEMES, useTheme } from '../support/editor/accessibility.mjs';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { GOAL, reportedGoalOptions, reportedGoalScript } from '../support/editor/reported-goal.mjs';

const editorWith = sharedEditor({
  ...reportedGoalOptions,
  browser: { viewport: { width: 1280, height: 800 } },
});

const button = (page, name) => page.getByRole('button', { name });

/** Presses Tab, or Shift+Tab, until `target` has the focus. */
async function tabTo({ page: { keyboard } }, target, key = 'Tab') {
  await target.waitFor();
  for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus-within'))); presses++) {
    expect(presses, `${key} never reaches ${target}`).toBeLessThan(60);
    await keyboard.press(key);
  }
}

async function expectSound(editor, page) {
  for (const theme of Object.keys(THEMES).reverse()) {
    await useTheme(editor, theme, [page]);
    expect([...(await seriousFaults(page)), ...(await overflowing(page))], theme).toEqual([]);
  }
}

test('by keyboard alone: follow a goal, answer, write to the lead, read the result, apply and undo', async () => {
  const editor = await editorWith(reportedGoalScript);
  const { keyboard } = editor.page;
  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('muster.startTeam', GOAL);
  await editor.command('muster.showBoard');
  const page = await editor.view('Team');
  const talk = page.getByRole('feed', { name: 'Conversation' });
  await talk.getByText('parser completed task-1 (check passed)').waitFor();
  await page.locator('.queue').getByText('even for a single file').waitFor();
  expect(await page.locator('.crew').innerText()).toMatch(/Members\s+sandboxed[^]*Notes[^]*Rows come from/);

  await tabTo(editor, page.getByLabel('Write to the lead'));
  await keyboard.insertText('Leave the *table* as it is.');
  await keyboard.press('Enter');
  await talk.getByText('The table stays exactly as it is.').waitFor();
  expect(await talk.getByText('Leave the *table* as it is.').count()).toBe(1);
  await expectSound(editor, page);

  await tabTo(editor, button(page.locator('.queue'), 'Reply'), 'Shift+Tab');
  await keyboard.press('Enter');
  await page.locator('textarea[aria-label="Answer formatter"]:focus').waitFor();
  await keyboard.insertText('Always an array.');
  await keyboard.press('Enter');

  await page.getByRole('region', { name: 'Report' }).getByRole('table').waitFor();
  await button(page, 'Apply 7 Files').waitFor();
  expect(await page.getByRole('region', { name: 'Evidence' }).innerText()).toMatch(
    /The check passed: npm test[^]*pass 4[^]*2 of 2 requirements met[^]*No test covers/,
  );
  await expectSound(editor, page);

  // Without format.js, its own test fails.
  const toggle = async (name, key) => {
    await tabTo(editor, page.getByRole('checkbox', { name, exact: true }), key);
    await keyboard.press('Space');
  };
  const verdict = page.getByRole('status');
  await toggle('src/format.js');
  await verdict.getByText('This selection is not checked').waitFor();
  await tabTo(editor, button(page, 'Check Selection'));
  await keyboard.press('Enter');
  await verdict.getByText('This selection: check failed').waitFor();
  // The check that Apply runs is shown on the page too, while its dialog is still open.
  await toggle('README.md', 'Shift+Tab');
  await verdict.getByText('This selection is not checked').waitFor();
  await keyboard.press('Control+Enter');
  await editor.dialog('The check failed').waitFor();
  await page.locator('.apply-bar').getByText('This selection: check failed').waitFor();
  await editor.dialogAction('Cancel', 'The check failed');
  await page.getByRole('checkbox', { name: 'README.md', exact: true }).check();
  await button(page, 'Check Selection').focus();
  await toggle('README.md', 'Shift+Tab');
  await toggle('src/format.js', 'Shift+Tab');
  await button(page, 'Apply 6 of 7 Files').waitFor();
  expect(await verdict.innerText()).toBe('This selection is not checked');
  await keyboard.press('Control+Enter');
  await button(page, 'Apply 1 File').waitFor();
  await page.locator('.heading').getByText('partly applied').waitFor();
  expect(await editor.read('src/format.js')).toContain('formatJson');
  expect(await editor.read('README.md')).not.toContain('as JSON');

  await keyboard.press('Control+Enter');
  await page.getByRole('status').getByText('Applied to your files').waitFor();
  expect(await editor.read('README.md')).toContain('as JSON');
  await tabTo(editor, button(page, 'Undo Apply'));
  await keyboard.press('Enter');
  await button(page, 'Apply 1 File').waitFor();
  expect(await editor.read('README.md')).not.toContain('as JSON');
});

test('a reply streams from its start, stays when interrupted, and after the end a message is the next goal', async () => {
  const editor = await editorWith(async ({ step }, { stream }) => {
    if (step > 0) return `Answer ${step}.`;
    stream('I would use a **regex**');
    return new Promise(() => {});
  });
  await editor.command('muster.startTeam', 'How would you parse it?');
  await editor.rows(/^lead.*thinking/).waitFor();
  await editor.command('muster.showBoard');
  const page = await editor.view('Team');
  const talk = page.getByRole('feed', { name: 'Conversation' });
  await talk.getByText('I would use a regex').waitFor();
  await editor.command('notifications.clearAll');
  await button(page, 'Interrupt').click();
  await talk.getByText('interrupted').waitFor();
  await page.getByLabel('Write to the lead').fill('Not that.');
  await button(page, 'Send').click();
  await page.getByRole('region', { name: 'Report' }).getByText('Answer 1.').waitFor();

  expect(await editor.notifications('has finished its goal').count()).toBe(0);
  await button(page, 'Write to the Lead').click();
  await page.getByLabel('Give the team its next goal').fill('x'.repeat(300_000));
  await button(page, 'Send').click();
  await page.getByRole('alert').getByText('goal').waitFor();
  expect(await page.getByLabel('Give the team its next goal').inputValue()).toHaveLength(300_000);
  await page.getByLabel('Give the team its next goal').fill('And now?');
  await button(page, 'Send').click();
  await page.getByRole('region', { name: 'Report' }).getByText('Answer 2.').waitFor();
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await talk.getByText('Answer 2.').waitFor();
  expect(await talk.innerText()).toMatch(/parse it\?[^]*regex[^]*Not that\.[^]*Answer 1\.[^]*And now\?[^]*Answer 2\./);
});

test('attempts show their verdicts and another can be taken, and the list switches between teams', async () => {
  const writing = (path) => attempting(call('write_file', { path, content: `${path}\n` }));
  const editor = await editorWith(scriptOf([writing('fair'), writing('good')], { judge: preferring('good') }));
  await editor.configure('muster.review', 'off');
  await editor.callTool('team_create', { team_name: 'Spare crew' });
  await editor.command('muster.startAttempts', { text: 'Add the answer', attempts: 2 });
  await editor.command('muster.showBoard');
  const page = await editor.view('Team');
  const attempt = (name) => page.getByRole('listitem', { name });
  await button(page, /^good$/).waitFor();
  await editor.command('notifications.clearAll');
  expect(await attempt('attempt-1').innerText()).toMatch(/not chosen, check passed[^]*It misses a case[^]*\d requests/);
  await button(attempt('attempt-1'), 'Take').click();
  await button(page, /^fair$/).waitFor();
  expect(await seriousFaults(page)).toEqual([]);

  await button(page, /^Teams$/).press('Enter');
  const teams = page.getByRole('navigation', { name: 'Teams' });
  expect(await teams.innerText()).toMatch(
    /Add the answer\s+not applied · (just now|\dm ago) · ~\$[^]*Spare crew\s+idle/,
  );
  for (const key of ['ArrowDown', 'Enter']) await editor.page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Spare crew' }).waitFor();
  await button(page, 'New Team').click();
  await page.getByRole('heading', { name: 'Start a team' }).waitFor();
});

test('a lead that is an agent CLI is followed and written to in the same way', async () => {
  const editor = await editorWith();
  const model = await startModelServer(({ step }) =>
    step === 0 ? ['Let me read it.', call('read', { path: 'notes.txt' })] : `Answer **${step}**.`,
  );
  onTestFinished(model.close);
  const pi = setUpPi({ home: mkdtempSync(join(editor.scratch, 'home-')), root: editor.folder, url: model.url });
  const PATH = [...ensureAgentClis(), '/usr/bin', '/bin'].join(delimiter);
  await editor.configure('muster.agents', { pi: { ...pi, env: { ...pi.env, PATH } } });
  await editor.command('muster.startTeam', { text: 'What do the notes say?', host: 'pi' });
  await editor.command('muster.showBoard');
  const page = await editor.view('Team');
  await page.getByRole('region', { name: 'Report' }).getByText('Answer 1.').waitFor();
  await button(page, 'Write to the Lead').press('Enter');
  await page.getByLabel('Give the team its next goal').fill('And now?');
  await editor.page.keyboard.press('Enter');
  await page.getByRole('region', { name: 'Report' }).getByText('Answer 2.').waitFor();
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await button(page, 'Open Terminal').waitFor();
  const talk = page.getByRole('feed', { name: 'Conversation' });
  await talk.getByText('Answer 2.').waitFor();
  expect((await talk.innerText()).match(/Answer \d|And now/g)).toEqual(['Answer 1', 'And now', 'Answer 2']);
});
