// Several attempts, as the user meets them.
import { expect, test } from 'vitest';
import { attempting, preferring, scriptOf } from '../support/attempts.mjs';
import { call, openEditor } from '../support/editor/index.mjs';
import { startFromForm } from '../support/editor/start-form.mjs';
import { initRepository } from '../support/repository.mjs';

const writing = (path, content) => attempting(call('write_file', { path, content }));
const attempts = [writing('fair.txt', 'fair\n'), writing('good.txt', 'good\n'), writing('bad', 'x\n')];

test('attempts start from Chat and from the form, and the tree shows each and takes another', async () => {
  const settings = { 'muster.permissions': 'auto', 'muster.check': 'test ! -e bad' };
  const script = scriptOf(attempts, { judge: preferring('good') });
  const editor = await openEditor({ files: { 'a.txt': 'a\n' }, prepare: initRepository, script, settings });
  await editor.palette('Muster: Show Team');
  await editor.chat('@team /attempts add the answer');
  await editor.reply(/Write it as: \/attempts/).waitFor();

  await editor.chat('@team /attempts 3 add the answer');
  await editor.reply(/attempt-2 is merged/).waitFor();
  await editor.finishedReply();
  await editor.rows(/^attempt-3.*dropped, check failed/).waitFor();
  await editor.replyAction('Apply to Workspace');
  await editor.rows(/^Applied to your workspace/).waitFor();

  await editor.rows(/^attempt-1.*not chosen, check passed/).click();
  await editor.diffLine('fair').waitFor();
  await editor.rowAction('Take Attempt', 'attempt-1');
  await editor.dialogAction('Undo and Take', 'Undo the last Apply');
  await editor.rows(/^attempt-1.*· chosen, check passed/).waitFor();
  await editor.rows(/^1 file changedcheck passed/).waitFor();
  await editor.command('muster.applyChanges');
  expect(await editor.read('fair.txt')).toBe('fair\n');
  await expect(editor.read('good.txt')).rejects.toThrow('ENOENT');

  await startFromForm(editor, 'add it again', { Attempts: '2' });
  await editor.rows(/^add it againreport/).waitFor();
});
