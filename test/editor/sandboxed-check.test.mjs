// From the first goal's question to Apply, for a user who has set nothing.
import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { startHost } from '../support/own-host.mjs';
import { initRepository } from '../support/repository.mjs';

test('the sandbox is chosen, a database that it blocks is allowed, and a file that grants power is confirmed', async () => {
  const { host } = await startHost();
  const database = host.replace('127.0.0.1', 'localhost');
  const command = 'mkdir -p .github/workflows; echo "on: push" > .github/workflows/ci.yml; echo b > b.txt';
  const editor = await openEditor({
    files: { Makefile: `test:\n\tcurl -sS http://${database}\n` },
    prepare: initRepository,
    script: ({ step }) => (step === 0 ? call('run_command', { command }) : 'CI is set up.'),
    settings: { 'muster.permissions': undefined },
  });
  await editor.palette('Muster: Show Team');
  await editor.chat('@team set up CI');
  await editor.rows('Use these in a sandbox? Check: make test').waitFor();
  await editor.replyAction('Use These in a Sandbox');

  await editor.rows(`blocked: reaching ${database}`).waitFor();
  await editor.rowAction('Run Outside the Sandbox', 'The check fails in the sandbox');
  await editor.dialogAction('Cancel', 'Run the check outside the sandbox?');
  await editor.rowAction('Allow and Retry', 'The check fails in the sandbox');
  await editor.dialogAction('Allow and Retry', `You can allow reaching ${database}`);
  await editor.rowWith('Save Report', 'set up CI').waitFor();
  expect(await editor.finishedReply()).toMatch(
    /can affect what runs[^]*ci\.yml runs in CI[^]*The check passed: make test/,
  );

  await editor.replyAction('Apply to Workspace');
  await editor.dialog('.github/workflows/ci.yml runs in CI').waitFor();
  await editor.dialogAction('Review Changes', '.github/workflows/ci.yml runs in CI');
  await editor.notification('1 changed file can affect what runs').waitFor();
  const byProgram = editor.command('muster.applyChanges', {});
  await editor.dialogAction('Apply', '.github/workflows/ci.yml runs in CI');
  expect((await byProgram).value).toEqual({ files: 2 });
});
