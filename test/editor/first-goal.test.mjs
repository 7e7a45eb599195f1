// From the installed package to an applied change, in a clean profile and without Chat.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { GOAL } from '../../tour/plan.mjs';
import { tourScript } from '../../tour/script.mjs';
import { openEditor, sample } from '../support/editor/index.mjs';
import { KEY, startProvider } from '../support/editor/keyed-provider.mjs';
import { goalBox } from '../support/editor/start-form.mjs';
import { initRepository } from '../support/repository.mjs';

const MOST_ACTIONS = 4;
const CLEAN = {
  project: sample,
  prepare: initRepository,
  settings: { 'muster.permissions': undefined, 'muster.review': undefined },
};
const SLOW = { timeout: 150_000 };

const applyButton = (page) => page.getByRole('button', { name: /^Apply \d+ Files$/ });
const untilFocused = (control) => expect.poll(() => control.evaluate((one) => one.matches(':focus'))).toBe(true);

/** Every click and every press of Enter, from now on, in the window and in its pages. Typing is neither. */
async function countActions({ page }) {
  const actions = [];
  await page.context().exposeFunction('noteAction', (action) => actions.push(action));
  const listen = `for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, (event) => {
      const isTyping = event.key?.length === 1 || ['F1', 'Control', 'Meta', 'Shift'].includes(event.key);
      if (event.isTrusted && !isTyping) noteAction(event.key ?? 'click');
    }, true)`;
  await page.evaluate(listen);
  return { actions, alsoIn: (frame) => frame.evaluate(listen) };
}

async function untilReported(page) {
  await page.getByRole('region', { name: 'Report' }).getByText('is added and tested').waitFor(SLOW);
  await applyButton(page).waitFor();
}

async function expectApplied(editor, page) {
  await page.getByText('Applied to your files').waitFor();
  expect(await editor.read('src/cli.js')).toContain('formatJson');
  expect(spawnSync(process.execPath, ['--test'], { cwd: editor.folder }).status).toBe(0);
  const { tasks } = (await editor.callTool('team_task_list')).value;
  expect(JSON.stringify(tasks).match(/"outcome":"\w+"/g)).toEqual(Array(3).fill('"outcome":"passed"'));
}

test("by mouse, on the editor's own model", async () => {
  const editor = await openEditor({ ...CLEAN, script: tourScript });
  const { actions, alsoIn } = await countActions(editor);
  await editor.page.locator('.activitybar').getByRole('tab', { name: 'Muster' }).click();
  await editor.page.locator('.welcome-view').getByRole('button', { name: 'Start Team', exact: true }).click();
  const page = await editor.view('Team');
  await alsoIn(page);
  await untilFocused(goalBox(page));
  await editor.page.keyboard.type(GOAL);
  expect(await page.getByLabel('Check', { exact: true }).inputValue()).toBe('npm test');
  expect(await page.getByLabel('Run commands in a sandbox').isChecked()).toBe(true);
  await page.getByRole('button', { name: 'Start Team' }).click();
  await untilReported(page);
  await applyButton(page).click();

  await expectApplied(editor, page);
  expect(actions).toEqual(Array(MOST_ACTIONS).fill('click'));
}, 300_000);

test('by keyboard alone, with no model but a key', async () => {
  const listed = ['big', 'small'].map((id) => ({ id, context_length: 128_000 }));
  const script = ({ system, messages, ...seen }) =>
    tourScript({ ...seen, messages: [{ role: 'user', text: system }, ...messages] });
  const { url } = await startProvider(script, listed);
  const editor = await openEditor({ ...CLEAN, models: [] });
  const { keyboard } = editor.page;
  const { actions, alsoIn } = await countActions(editor);
  await keyboard.press('F1');
  await editor.quickInput.waitFor();
  await keyboard.type('Muster: Start Team');
  await editor.quickInput.locator('.monaco-list-row.focused', { hasText: 'Muster: Start Team' }).waitFor();
  await keyboard.press('Enter');

  const page = await editor.view('Team');
  await alsoIn(page);
  await untilFocused(page.getByLabel('API key'));
  await keyboard.type(KEY);
  // The key has told the provider. A user would leave its address, which the test must turn to its stand-in.
  expect(await page.getByLabel('Address').inputValue()).toBe('https://openrouter.ai/api/v1');
  await page.getByLabel('Address').fill(url);
  expect(await page.getByLabel('Address').inputValue()).toBe(url);
  await keyboard.press('Enter');
  await untilFocused(goalBox(page));
  await keyboard.type(GOAL);
  await keyboard.press('Enter');
  await untilReported(page);
  await keyboard.press('ControlOrMeta+Enter');

  await expectApplied(editor, page);
  expect(actions).toEqual(Array(MOST_ACTIONS).fill('Enter'));
}, 300_000);
