// The user at a real agent's terminal, in the real editor.
import { mkdtempSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ensureAgentClis } from '../../scripts/agent-clis.mjs';
import { startModelServer } from '../support/agents/model-server.mjs';
import { setUp } from '../support/agents/pi.mjs';
import { call, openEditor } from '../support/editor/index.mjs';
import { git, initRepository } from '../support/repository.mjs';

test('a lead is opened with no goal, outlives its closed terminal, and says where its work went', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'one\n', 'go.mod': '' },
    prepare: initRepository,
    settings: { 'muster.permissions': 'auto' },
    browser: { viewport: { width: 1400, height: 900 } },
  });
  const model = await startModelServer((seen) => new Promise((reply) => Object.assign(seen, { reply })));
  onTestFinished(model.close);
  const next = async () =>
    Object.assign(await model.request(({ reply, isTaken }) => reply && !isTaken), { isTaken: true });
  const pi = setUp({ home: mkdtempSync(join(editor.scratch, 'home-')), root: editor.folder, url: model.url });
  const PATH = [...ensureAgentClis(), '/usr/bin', '/bin'].join(delimiter);
  await editor.configure('muster.agents', { pi: { ...pi, env: { ...pi.env, PATH } } });

  await editor.palette('Muster: Open a Lead in a Terminal');
  await editor.pick(/^pi$/);
  await editor.quickInput.getByText('scripted/second').waitFor();
  await editor.pick('scripted/second');
  await editor.pick('high');
  await editor.rows('your answer on setup and check').waitFor();
  await editor.configure('muster.check', 'true');
  await editor.terminal('second').waitFor();
  await editor.rows(/^leadidle/).waitFor();

  // With nothing in hand it stops at once, and the command brings it back.
  await editor.evaluate(({ vscode }) => vscode.window.activeTerminal.dispose());
  await editor.rows(/^leadstopped/).waitFor();
  await editor.palette('Muster: Open a Lead in a Terminal');
  await editor.pick('The lead of pi team');
  await editor.terminal('second').waitFor();
  await editor.rows(/^leadidle/).waitFor();

  await editor.typeInTerminal('write b.txt');
  let request = await next();
  expect(request.body).toMatchObject({ model: 'second', reasoning_effort: 'high' });
  expect((await editor.callTool('read_goal')).value.goal).toBe('write b.txt');
  request.reply(call('write', { path: 'b.txt', content: 'b' }));
  await next();

  await editor.evaluate(({ vscode }) => vscode.window.activeTerminal.dispose());
  await editor.notification('The terminal of lead was closed').waitFor();
  await editor.notificationAction('Open Terminal', 'The terminal of lead was closed');
  request = await next();
  await editor.terminal(/restarted/).waitFor();
  request.reply(call('team_shutdown'));

  const told = await editor.notification('The lead has shut down').innerText();
  expect(git(editor.folder, 'show', `${/the branch (\S+)\./.exec(told)[1]}:b.txt`)).toBe('b');
});
