import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEditor, teamsFolder } from '../support/editor/index.mjs';

const note = (editor, content) => editor.callTool('send_message', { recipient: 'user', content, delivery: 'quiet' });
const notes = async (editor) =>
  (await editor.callTool('read_inbox', { agent_name: 'user' })).value.messages.map(({ content }) => content);

test('with no folder, chat, the palette, the tree and the API all say that one is needed', async () => {
  const editor = await openEditor({ project: null });
  await editor.chat('@team do something');
  expect(await editor.finishedReply()).toContain('Muster needs a folder to work in. Open one with File > Open Folder');
  await editor.palette('Muster: Start Team');
  await editor.notification('needs a folder').waitFor();
  await editor.palette('Muster: Show Team');
  await editor.page.getByText('A team needs a folder to work in').waitFor();
  expect((await editor.callTool('team_create', { team_name: 'x' })).error.message).toContain('needs a folder');
});

test('with no model Start Team says how to get one; with several it asks once; refused consent pauses the team', async () => {
  const editor = await openEditor({ models: [] });
  await editor.palette('Muster: Start Team');
  await editor.answer('What should the team do', 'first try');
  await editor.notification('No language model is available. Sign in').waitFor();
  expect((await editor.callTool('list_teammates')).error.code).toBe('NO_TEAM');

  await editor.offerModels([{ id: 'open' }, { id: 'guarded', requiresAuthorization: true }]);
  await editor.palette('Muster: Start Team');
  await editor.answer('What should the team do', 'second try');
  await editor.pick('guarded');
  await editor.dialogAction('Cancel', 'wants to access the language models');
  await editor.notification('Muster was not allowed to use scripted/guarded').waitFor();
  expect(editor.model.requests).toEqual([]);

  await editor.notificationAction('Resume', 'was not allowed');
  await editor.dialogAction('Allow', 'wants to access the language models');
  await editor.notification('has finished its goal').waitFor();
  expect(editor.model.requests.map(({ mail }) => mail[0].content)).toEqual(['second try']);
  expect(
    (await editor.callTool('team_create', { team_name: 'next', members: [{ name: 'ann' }] })).value.members[1].model,
  ).toBe('scripted/guarded');
});

test('a second window reads the team and offers Take Over, and the first then stops writing', async () => {
  const first = await openEditor();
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
  const editor = await openEditor();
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
  await editor.notification('continues on a copy').waitFor();
  expect((await note(editor, 'five')).ok).toBe(true);
  expect(await notes(editor)).toEqual(['one', 'two', 'five']);
  expect(readFileSync(segment, 'utf8')).toBe(damaged);
});
