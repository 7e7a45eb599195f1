// What the user sees of a review whose finding the team has not mended.
import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';

const MEAN = `export function mean(numbers) {
  const sum = numbers.reduce((total, number) => total + number, 0);
  return sum / numbers.length;
}
`;
const FAULT = 'mean([]) gives NaN, and <b>0</b> was asked for.';

const verdict = call('submit_review', {
  requirements: [{ text: 'Add mean', met: true, evidence: 'mean.js exports it.' }],
  findings: [
    { path: 'mean.js', line: 3, text: FAULT, blocking: true },
    { path: 'mean.js', line: 1, text: 'The README does not mention it.', blocking: false },
  ],
});

function script({ member, step }) {
  if (member !== 'lead') return verdict;
  return step === 0 ? call('write_file', { path: 'mean.js', content: MEAN }) : 'I have added `mean`.';
}

test('findings show in Chat, the tree and the diff, a reply goes to the owner, and Apply asks first', async () => {
  const settings = { 'muster.permissions': 'auto', 'muster.check': 'node --test', 'muster.review': 'goal' };
  const files = { 'package.json': '{ "type": "module" }\n' };
  const editor = await openEditor({ files, prepare: initRepository, script, settings });
  const reviewing = editor.model.hold(({ member }) => member === 'muster.reviewer-1');
  await editor.palette('Muster: Show Team');
  await editor.chat('@team add mean, which is 0 for no numbers');
  await editor.rows(/^Reviewing/).waitFor();
  await editor.rows(/^muster\.reviewer-1/).waitFor();
  reviewing.release();

  await editor.reply(/Blocking findings of the review/).waitFor();
  expect(await editor.finishedReply()).toContain(`mean.js:3: ${FAULT}`);
  await editor.rows(/^1 blocking finding/).waitFor();
  await editor.rows(FAULT).click();
  await editor.commentThread(FAULT).waitFor();
  await editor.commentThread('The README does not mention it.').waitFor();

  await editor.replyAction('Apply to Workspace');
  await editor.dialogAction('Cancel', '1 blocking finding');

  const thread = editor.commentThread(FAULT);
  await thread.locator('.review-thread-reply-button').click();
  await editor.page.keyboard.insertText('Mend this.');
  await thread.locator('.monaco-button', { hasText: 'Send to Owner' }).click();
  const { mail } = await editor.model.request((seen) =>
    seen.mail.some(({ content }) => content.includes('Mend this.')),
  );
  expect(mail[0].content).toMatch(/mean\.js:3:[^]*Mend this\.[^]*gives NaN/);

  await editor.rows(/^1 blocking finding/).click();
  await (await editor.view('Transcript')).getByText('submit_review').first().waitFor();
});
