import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { png } from '../support/images.mjs';

const editorWith = sharedEditor({
  files: { 'mockup.png': png(1), 'shot.png': png(2) },
  models: [{ id: 'model', capabilities: { toolCalling: true, imageInput: true } }],
});

const imagesIn = ({ messages }) => messages.flatMap(({ images = [] }) => images);
const asSent = (bytes) => ({ mimeType: 'image/png', data: bytes.toString('base64') });

test("an image that is attached in Chat reaches the editor's model, and so does one that it reads", async () => {
  const editor = await editorWith(({ step }) => (step === 0 ? call('read_file', { path: 'shot.png' }) : 'Seen.'));
  await editor.command('workbench.action.chat.open');
  await editor.page.getByRole('button', { name: /^Add Context/ }).click();
  await editor.quickInput.locator('input[type=text]').fill('mockup');
  await editor.quickInput.getByText('mockup.png').first().click();
  await editor.page.locator('.chat-attached-context-attachment', { hasText: 'mockup.png' }).waitFor();
  await editor.chat('@team build this');
  expect(await editor.finishedReply()).toContain('Seen.');

  expect(editor.model.requests.map((request) => imagesIn(request).length)).toEqual([1, 2]);
  expect(imagesIn(editor.model.requests[1])).toEqual([asSent(png(1)), asSent(png(2))]);
});

test('a page on this machine is fetched once the user has allowed it', async () => {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Hello</h1>'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/docs`;
  const editor = await editorWith(({ step }) => (step === 0 ? call('fetch_page', { url }) : 'Read.'));
  await editor.callTool('team_create', { team_name: 'web', members: [{ name: 'ann', prompt: 'Go.' }] });
  await editor.palette('Muster: Show Inbox');
  const request = (await editor.view('Inbox')).locator('.queue article', { hasText: 'is a private address' });
  await request.waitFor();
  await request.getByText('Allow Once').click();

  const { results } = await editor.model.request(({ step }) => step === 1);
  expect(results[0].output).toBe(`[From ${url}]\nHello`);
});
