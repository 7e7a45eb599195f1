import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { curlLine, startHost } from '../support/own-host.mjs';
import { initRepository } from '../support/repository.mjs';

const editorWith = sharedEditor({
  files: { 'a.txt': 'a\n' },
  prepare: initRepository,
  settings: { 'muster.permissions': 'sandbox', 'muster.check': 'true' },
  browser: { viewport: { width: 1400, height: 1200 } },
});

/** Each member makes its call, and reports the result. */
async function askers(asks) {
  const editor = await editorWith(({ member, step, results }) => (step === 0 ? asks[member] : results[0].output));
  const members = Object.keys(asks).map((name) => ({ name, prompt: 'Go.' }));
  await editor.callTool('team_create', { team_name: 'askers', default_model: 'scripted/model', members });
  return editor;
}

const requestIn = (editor, text) => editor.webview().locator('.queue article', { hasText: text });

test('one click in the inbox answers hosts, and a long command that is to run outside', async () => {
  const hosts = await Promise.all([startHost(), startHost(), startHost()]);
  const fetches = call('run_command', { command: `${hosts.map(({ host }) => curlLine(host)).join(' & ')}; wait` });
  const command = `cat > /dev/null <<END\n${'a line\n'.repeat(16)}END\necho the\u200b end`;
  const editor = await askers({
    ann: fetches,
    bob: call('run_command', { command, outside_sandbox: 'It needs Docker.' }),
  });
  await editor.palette('Muster: Show Team');
  await requestIn(editor, 'ann asks to reach 3 hosts').waitFor();
  await editor.rows(/^Members.*· sandboxed/).waitFor();
  const quote = requestIn(editor, 'It needs Docker.').locator('.verbatim');
  expect(await quote.innerText()).toMatch(/echo the\\u\{200b\} end$/);
  expect(await quote.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);

  await requestIn(editor, '3 hosts').getByText('Refuse Some…').click();
  await editor.pick(hosts[2].host);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await requestIn(editor, '2 hosts').getByText('Always Allow').click();
  await requestIn(editor, 'It needs Docker.').getByText('Allow', { exact: true }).click();
  await editor.rows('2 messages for the lead').waitFor();
  expect(hosts.map(({ visits }) => visits())).toEqual([1, 1, 0]);
  expect(await editor.page.getByRole('tab', { name: /Request of/ }).count()).toBe(0);

  await editor.palette('Muster: Manage Saved Answers');
  await editor.quickInput.getByText(hosts[0].host).waitFor();
  await editor.page.keyboard.press('Escape');
});

test('the notification of a request leads to it, and goes with its answer', async () => {
  const { host, visits } = await startHost();
  const fetches = call('run_command', { command: curlLine(host) });
  await (await editorWith()).command('workbench.view.explorer');
  const editor = await askers({ ann: fetches, bob: fetches });
  const notification = editor.notification('ask to reach a host');
  await notification.waitFor();
  await notification.getByRole('link', { name: 'Show Team' }).click();
  await editor.rowWith('Allow', host).waitFor();
  await editor.answerApproval('Allow', host);
  await notification.waitFor({ state: 'detached' });
  await expect.poll(visits).toBe(2);
});
