import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cache } from '../../scripts/prerequisites.mjs';
import { processTree } from '../../scripts/process-tree.mjs';
import { root } from '../../scripts/project.mjs';
import { GOAL, JOBS } from '../../tour/plan.mjs';
import { openBrowser } from '../support/editor/browser.mjs';
import { bareEnvironment, scratchFolder } from '../support/editor/server.mjs';
import { goalBox } from '../support/editor/start-form.mjs';
import { Workbench } from '../support/editor/workbench.mjs';

test('npm start serves the tour behind a password, and leaves nothing behind', async () => {
  const folder = await scratchFolder();
  const env = { ...(await bareEnvironment(folder)), XDG_CACHE_HOME: dirname(cache) };
  const start = spawn(process.execPath, ['scripts/start.mjs', '--browser'], { cwd: root, env });
  const ended = once(start, 'exit');
  const browser = await openBrowser(folder);
  onTestFinished(async () => {
    start.kill('SIGINT');
    await Promise.all([ended, browser.close()]);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  let printed = '';
  for (const stream of [start.stdout, start.stderr]) stream.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed, { timeout: 120_000 }).toContain('Ctrl+C');
  const [, address, password] = /Address: +(\S+)\s+Password: (\S+)/.exec(printed);
  expect(new URL(address).hostname).toBe('127.0.0.1');

  const page = await browser.context.newPage();
  await page.goto(address);
  await page.locator('input[type=password]').fill(password);
  await page.keyboard.press('Enter');
  const editor = new Workbench(page);
  await editor.dialogAction(/^Yes, I trust/, 'Do you trust');
  await editor.notificationAction('Start Scripted Tour', 'The model is scripted');

  const team = await editor.view('Team');
  await team
    .getByLabel('Lead', { exact: true })
    .locator('option:checked', { hasText: 'Scripted Tour' })
    .waitFor({ state: 'attached' });
  await expect.poll(() => goalBox(team).inputValue()).toBe(GOAL);
  await goalBox(team).press('Enter');
  await team.getByRole('region', { name: 'Report' }).getByText('is added and tested').waitFor({ timeout: 150_000 });
  const result = await team.locator('main').innerText();
  for (const { check } of JOBS) expect(result).toContain(`${check} passed`);
  expect(result).not.toMatch(/unchecked/i);
  const project = new URL(address).searchParams.get('folder');
  expect(existsSync(join(project, 'test/format.test.js'))).toBe(false);
  await team.getByRole('button', { name: 'Apply 7 Files' }).click();
  await team.getByText('Applied to your files').waitFor();
  expect(spawnSync(process.execPath, ['--test'], { cwd: project }).status).toBe(0);

  const started = processTree(start.pid);
  start.kill('SIGINT');
  await ended;
  const isRunning = ({ pid }) => processTree(pid).some(({ command }) => !command.includes('<defunct>'));
  await expect.poll(() => started.filter(isRunning)).toEqual([]);
  expect(existsSync(project)).toBe(false);
});
