// Members' terminals among the editor's tabs. A script that notes what is typed at it takes the agent's place.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEditor } from '../support/editor/index.mjs';

const NAMES = ['scout', 'reviewer', 'api-tests', 'worker2'];

async function startTeam(editor, names) {
  const [command, input] = ['agent', 'input'].map((name) => join(editor.scratch, name));
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo 99.0.0\necho agent ready\nexec cat >> '${input}'\n`;
  writeFileSync(command, script, { mode: 0o755 });
  await editor.configure('muster.agents', { pi: { command } });
  const members = names.map((name) => ({ name, host: 'pi' }));
  expect((await editor.callTool('team_create', { team_name: 'my-team', members })).error).toBeUndefined();
  return () => (existsSync(input) ? readFileSync(input, 'utf8') : '');
}

const tabs = (editor) => editor.page.locator('.tabs-list .monaco-list-row');

/** Each tab's icon and its colour, as the page draws them. The user's own terminals are left out. */
const looks = (editor) =>
  tabs(editor)
    .filter({ hasText: 'my-team' })
    .evaluateAll((rows) =>
      rows.map((row) => {
        const icon = row.querySelector('.label-name .codicon');
        return `${/codicon-(\S+)/.exec(icon.className)[1]} ${globalThis.getComputedStyle(icon).color}`;
      }),
    );

/** Resolves with the looks of `count` members, once no two share an icon or a colour. */
async function distinctLooks(editor, count) {
  const parts = async () => new Set((await looks(editor)).flatMap((look) => look.split(/ (.*)/, 2))).size;
  await expect.poll(parts).toBe(2 * count);
  // The editor stores a look half a second later, and nothing tells when.
  await editor.page.waitForTimeout(2000);
  return looks(editor);
}

const terminals = (editor) =>
  editor.evaluate(({ vscode }) =>
    vscode.window.terminals.map(({ name, creationOptions }) => ({ name, isTranscript: 'pty' in creationOptions })),
  );

test('members that start together get three panes to a tab, an icon each, and one terminal when they are back', async () => {
  const editor = await openEditor({ settings: { 'muster.terminal': 'split' } });
  await startTeam(editor, NAMES);
  const before = await distinctLooks(editor, 4);
  const branches = (await tabs(editor).allTextContents()).map((text) => /[┌├└]/.exec(text)?.[0]);
  expect(branches).toEqual(['┌', '├', '└', undefined]);

  await editor.reload();
  await expect.poll(() => looks(editor)).toEqual(before);

  const ofScout = async () => (await terminals(editor)).filter(({ name }) => name === 'my-team: scout');
  await editor.palette('Muster: Show Team');
  await editor.command('muster.stopMember', { member: 'scout' });
  await expect.poll(ofScout).toEqual([]);
  await editor.command('muster.openTerminal', { member: 'scout' });
  await expect.poll(ofScout).toMatchObject([{ isTranscript: true }]);
  await editor.command('muster.restartMember', { member: 'scout' });
  await expect.poll(ofScout).toMatchObject([{ isTranscript: false }]);
});

/** Does what both Python extensions do with the terminals that they find, and with each new one. */
function typeAsPython({ vscode }) {
  function activate(terminal) {
    const { hideFromUser, pty } = terminal.creationOptions;
    if (!hideFromUser && !pty) terminal.sendText('echo activated-$((6*7))');
  }
  vscode.window.terminals.forEach(activate);
  vscode.window.onDidOpenTerminal(activate);
}

test("the Python extension types into no agent's terminal, and the user's own keeps the focus", async () => {
  const settings = { 'python.terminal.activateEnvironment': true, 'muster.terminal': 'split' };
  const editor = await openEditor({ settings });
  await editor.evaluate(typeAsPython);
  await editor.command('workbench.action.terminal.new');
  await editor.terminal(/activated-42/).waitFor();

  const input = await startTeam(editor, NAMES.slice(0, 2));
  await distinctLooks(editor, 2);
  await editor.notification('a tab of its own').waitFor();
  await editor.page.keyboard.type('echo still-$((3*3))\n');
  await editor.terminal(/still-9/).waitFor();

  await editor.reload();
  await editor.terminal(/still-9/).waitFor();
  await editor.evaluate(typeAsPython);
  await editor.command('muster.openTerminal', { member: 'scout' });
  await editor.terminal(/agent ready/).waitFor();
  await editor.typeInTerminal('by hand');
  await expect.poll(input).toBe('by hand\n');
});
