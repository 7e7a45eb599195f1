import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedEditor, teamsFolder } from '../support/editor/index.mjs';

const open = sharedEditor();

const note = (editor, content) => editor.callTool('send_message', { recipient: 'user', content, delivery: 'quiet' });
const notes = async (editor) =>
  (await editor.callTool('read_inbox', { agent_name: 'user' })).value.messages.map(({ content }) => content);

test('a second window reads the team and offers Take Over, and the first then stops writing', async () => {
  const first = await open();
  await first.callTool('team_create', { team_name: 'shared' });
  await note(first, 'from the first');
  const second = await first.openWindow();
  expect((await note(second, 'too early')).error).toMatchObject({
    code: 'READ_ONLY',
    message: expect.stringContaining('Take Over'),
  });
  expect(await notes(second)).toEqual(['from the first']);

  await second.notificationAction('Take Over', 'Another window is running this team');
  await first.notification('Another window is running this team').waitFor();
  expect((await note(first, 'too late')).error.code).toBe('READ_ONLY');
  expect((await note(second, 'from the second')).ok).toBe(true);

  await second.closeWindow();
  await expect.poll(async () => (await note(first, 'back again')).ok).toBe(true);
  expect(await notes(first)).toEqual(['from the first', 'from the second', 'back again']);
});

test('a full disk, a torn tail and damage are each named, and what was stored is kept', async () => {
  const editor = await open();
  const { team } = (await editor.callTool('team_create', { team_name: 'frail' })).value;
  await note(editor, 'one');
  await editor.evaluate(async ({ require, memory }) => {
    const handle = await require('node:fs/promises').open(process.execPath);
    const files = Object.getPrototypeOf(handle);
    const { appendFile } = files;
    files.appendFile = async function (text) {
      await appendFile.call(this, text.slice(0, 20));
      throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
    };
    memory.freeSpace = () => (files.appendFile = appendFile);
    await handle.close();
  });
  expect((await note(editor, 'lost')).error).toMatchObject({
    code: 'STORAGE',
    message: expect.stringContaining('no space left'),
  });
  await editor.evaluate(({ memory }) => memory.freeSpace());
  await editor.notificationAction('Reopen', 'no space left');
  await editor.notification('was cut short').waitFor();
  for (const content of ['two', 'three', 'four']) await note(editor, content);
  expect(await notes(editor)).toEqual(['one', 'two', 'three', 'four']);

  const folder = join(teamsFolder(editor), team.id);
  const segment = join(
    folder,
    readdirSync(folder).findLast((name) => name.endsWith('.jsonl')),
  );
  const damaged = readFileSync(segment, 'utf8').replace('three', 'thr3e');
  writeFileSync(segment, damaged);
  await editor.reload();
  await editor.notificationAction('Repair on a Copy', /damaged at line 3 of .*000002\.jsonl/);
  await editor.notification('frail continues on a copy').waitFor();
  await editor.notification('is damaged at line').waitFor({ state: 'detached', timeout: 20_000 });
  expect((await note(editor, 'five')).ok).toBe(true);
  expect(await notes(editor)).toEqual(['one', 'two', 'five']);
  expect(readFileSync(segment, 'utf8')).toBe(damaged);
});
