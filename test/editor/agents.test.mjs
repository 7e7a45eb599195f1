// The real agent CLIs, in the real editor's terminals.
import { mkdtempSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ensureAgentClis } from '../../scripts/agent-clis.mjs';
import { processTree } from '../../scripts/process-tree.mjs';
import { opencode } from '../support/agents/acp.mjs';
import { setUp as claudeCode } from '../support/agents/claude-code.mjs';
import { setUp as codex } from '../support/agents/codex.mjs';
import { startModelServer } from '../support/agents/model-server.mjs';
import { setUp as pi } from '../support/agents/pi.mjs';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { startFromForm } from '../support/editor/start-form.mjs';

const SLOW = { timeout: 180_000 };
const editorWith = sharedEditor({ browser: { viewport: { width: 1600, height: 1300 } } });

/** Sets `muster.agents` to the pinned CLIs, with a scratch home and a model server that answers by `script`. */
async function installAgents(editor, setUps, script) {
  const model = await startModelServer(script);
  onTestFinished(model.close);
  const PATH = [...ensureAgentClis(), '/usr/bin', '/bin'].join(delimiter);
  const place = { home: mkdtempSync(join(editor.scratch, 'home-')), root: editor.folder, url: model.url };
  const agents = Object.entries(setUps).map(([name, setUp]) => {
    const entry = setUp(place);
    return [name, { ...entry, env: { ...entry.env, PATH } }];
  });
  await editor.configure('muster.agents', Object.fromEntries(agents));
  return model;
}

const terminals = (editor) =>
  editor.evaluate(async ({ vscode }) =>
    Object.fromEntries(
      await Promise.all(vscode.window.terminals.map(async ({ name, processId }) => [name, await processId])),
    ),
  );

/** Completes the task that has just started, and adds its own name to the result that it was handed. */
function passOn({ member, mail }) {
  const [, task_id, revision, rest] = /(task-\d+) is yours.*revision (\d+)([^]*)/.exec(mail.at(-1)?.content) ?? [];
  if (!task_id) return 'Passed on.';
  const result = `${/, by \S+: (.*)/.exec(rest)?.[1] ?? 'start'} > ${member}`;
  return call('team_task_update', { task_id, expected_revision: Number(revision), action: 'complete', result });
}

test(
  'pi, Claude Code, Codex, an ACP agent and a model session pass a task around a ring, across a reload',
  { timeout: 240_000 },
  async () => {
    const hosts = { scout: 'pi', reviewer: 'claude-code', builder: 'codex', tester: 'opencode', writer: 'model' };
    const laps = [...Object.keys(hosts), ...Object.keys(hosts)];
    let release;
    const reloaded = new Promise((resolve) => (release = resolve));
    const isHalfWay = ({ mail }) => mail.some(({ content }) => content.startsWith('task-6 is yours'));
    const editor = await editorWith(passOn);
    const setUps = { pi, 'claude-code': claudeCode, codex, opencode: opencode.setUp };
    const model = await installAgents(editor, setUps, (seen) =>
      isHalfWay(seen) ? reloaded.then(() => passOn(seen)) : passOn(seen),
    );

    const members = Object.entries(hosts).map(([name, host]) => ({ name, host }));
    expect((await editor.callTool('team_create', { team_name: 'ring', members })).error).toBeUndefined();
    for (const [index, owner] of laps.entries()) {
      await editor.callTool('team_task_create', {
        subject: `leg ${index + 1}`,
        owner,
        blocked_by: index > 0 ? [`task-${index}`] : [],
      });
    }
    await editor.palette('Muster: Show Team');
    await model.request(isHalfWay);
    await editor.rows(/^scout.*task-6/).click();
    await editor.terminal(/task-6/).waitFor();
    const { 'ring: tester': transcript, ...panes } = await terminals(editor);
    expect(transcript).toBeDefined();
    expect(Object.keys(panes).sort()).toEqual(['ring: builder', 'ring: reviewer', 'ring: scout']);
    const agentPids = () => Object.values(panes).map((pid) => processTree(pid)[1]?.pid);
    const before = agentPids();

    await editor.reload();
    await editor.notificationAction('Resume', 'unfinished work');
    await expect.poll(() => terminals(editor)).toMatchObject(panes);
    await expect.poll(async () => (await editor.callTool('list_teammates')).value.members[1].status).toBe('working');
    release();
    const result = async () => (await editor.callTool('team_task_get', { task_id: 'task-10' })).value.task.result;
    await expect.poll(result, SLOW).toBe(['start', ...laps].join(' > '));

    expect(agentPids()).toEqual(before);
    expect(await editor.evaluate(({ vscode }) => vscode.window.terminals.length)).toBe(4);
    for (const name of ['scout', 'reviewer', 'builder', 'tester']) {
      const starts = model.requests
        .findLast(({ member }) => member === name)
        .allMail.filter(({ content }) => content.includes('is yours'));
      expect(starts, name).toHaveLength(2);
    }
    await editor.callTool('team_shutdown');
    await expect.poll(() => terminals(editor)).toEqual({});
  },
);

test(
  'a CLI leads a team where the editor has no model, and Check Setup says what is there',
  { timeout: 240_000 },
  async () => {
    function lead({ mail, allResults }) {
      if (allResults.length === 0) {
        return [
          call('team_create', { team_name: 'no copilot', members: [{ name: 'scout', host: 'pi' }] }),
          call('team_task_create', { owner: 'scout', subject: 'Look around' }),
        ];
      }
      const done = mail.map(({ content }) => /by scout: (.*)/.exec(content)?.[1]).find(Boolean);
      return done ? `# Report: ${done}` : 'Handed out.';
    }
    const editor = await editorWith();
    await editor.offerModels([]);
    const model = await installAgents(editor, { pi, 'claude-code': claudeCode }, (seen) =>
      seen.member === 'lead' ? lead(seen) : passOn(seen),
    );

    await editor.palette('Muster: Check Setup');
    const row = (text) => editor.webview().locator('tr', { hasText: text }).innerText();
    expect(await row('claude-code')).toContain('Ready, 2.1.358');
    expect(await row('Codex')).toMatch(/Not ready.*npm install/s);
    expect(await row('Model session')).toContain('No language model is available');

    await startFromForm(editor, 'look around', { Lead: 'Claude Code' });
    await expect
      .poll(async () => (await editor.callTool('read_goal')).value?.report, SLOW)
      .toBe('# Report: start > scout');

    expect(JSON.stringify(model.requests[0].body)).toContain('pi (pi), claude-code (Claude Code)');
    await expect
      .poll(async () => Object.keys(await terminals(editor)).sort())
      .toEqual(['no copilot: lead', 'no copilot: scout']);
    expect(editor.model.requests).toEqual([]);
  },
);

test("another extension's host runs a member, and its requests are answered in the tree", async () => {
  const editor = await editorWith();
  await editor.offerModels([]);
  const register = () =>
    editor.evaluate(({ muster }) => {
      const start = async (seat) => {
        seat.showTranscript();
        seat.ready();
        const work = async () =>
          seat.idle(`Allowed: ${await seat.ask({ kind: 'command', subject: 'make it', reason: 'It asks.' })}`);
        return { steers: false, deliver: async () => void work(), interrupt: async () => {}, dispose() {} };
      };
      muster.registerHost('own', {
        title: 'Own',
        isInstalled: () => true,
        check: async () => ({ ready: true }),
        admit: () => ({ thinkingApplied: false }),
        start,
      });
    });
  await register();
  await editor.callTool('team_create', { team_name: 'crew', members: [{ name: 'ann', host: 'own' }] });
  await editor.reload();
  await editor.callTool('send_message', { recipient: 'ann', content: 'Go.' });
  await editor.palette('Muster: Show Team');
  await editor.rows('waiting for its host, own').waitFor();

  await register();
  await editor.rowAction('Allow', 'make it');
  await editor.rows(/^annidle/).click();
  await editor.terminal(/Allowed:.true/).waitFor();
  expect((await editor.callTool('read_inbox')).value.messages).toMatchObject([
    { from: 'ann', content: 'Allowed: true' },
  ]);
});
