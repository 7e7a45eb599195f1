// The main job from end to end: a goal typed into Chat, played by the tour's script on the tour's project.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GOAL, JOBS } from '../../tour/plan.mjs';
import { tourScript } from '../../tour/script.mjs';
import { call, sample, sharedEditor } from '../support/editor/index.mjs';

const MEMBERS = ['lead', 'parser', 'formatter', 'integrator'];

/** The tour, with each command first signing commands.log. The first command of `stalling` then never ends. */
const withSignedCommands = (stalling) => (seen) =>
  [tourScript(seen)].flat().map((part) => {
    if (part.name !== 'run_command') return part;
    const stall = seen.member === stalling ? `[ $(grep -c ${stalling} commands.log) -gt 1 ] || sleep 600; ` : '';
    return call(part.name, { command: `echo ${seen.member} >> commands.log; ${stall}${part.input.command}` });
  });

const signatures = async (editor) => (await editor.read('commands.log')).split('\n').filter(Boolean).sort();
const sampleTests = ({ folder }) => spawnSync(process.execPath, ['--test'], { cwd: folder }).status;
const requestsOf = (editor, name) => editor.model.requests.filter(({ member }) => member === name);

async function asUser(editor, tool, input) {
  const { value, error } = await editor.callTool(tool, input, { as: 'user' });
  expect(error).toBeUndefined();
  return value;
}

const editorWith = sharedEditor();

/** The editor on the sample project as it is before the goal. */
async function openSample(script, permissions) {
  const editor = await editorWith(script);
  for (const name of readdirSync(editor.folder)) rmSync(join(editor.folder, name), { recursive: true });
  cpSync(sample, editor.folder, { recursive: true });
  await editor.configure('muster.permissions', permissions);
  return editor;
}

async function giveGoal(editor) {
  expect(await editor.read('src/cli.js')).not.toContain('json');
  await editor.palette('Muster: Show Team');
  await editor.chat(`@team ${GOAL}`);
}

/** `extraMail` is what the test itself sent. */
async function expectGoalMet(editor, extraMail = []) {
  await editor.rowWith('Save Report', GOAL).waitFor();
  expect((await asUser(editor, 'read_goal')).report).toMatch(/is added and tested[^]*pass 4\n. fail 0/);
  expect(sampleTests(editor)).toBe(0);
  expect(await signatures(editor)).toEqual(MEMBERS.toSorted());
  expect((await asUser(editor, 'team_task_list')).tasks).toMatchObject([
    { owner: 'parser', status: 'completed' },
    { owner: 'formatter', status: 'completed' },
    { owner: 'integrator', status: 'completed', blockedBy: ['task-1', 'task-2'] },
  ]);

  for (const member of MEMBERS) {
    const requests = requestsOf(editor, member);
    const { messages, allMail } = requests.at(-1);
    for (const earlier of requests) expect(messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);

    const stored = (await asUser(editor, 'read_inbox', { agent_name: member, unread_only: false })).messages;
    expect(allMail, `${member}'s mail`).toEqual(stored.map(({ id, from, content }) => ({ id, from, content })));
    const sent = [{ recipient: 'lead', content: GOAL }, ...JOBS.map(({ mail }) => mail), ...extraMail];
    const contents = (mail) => mail.map(({ content }) => content).sort();
    expect(contents(allMail.filter(({ from }) => from !== 'muster'))).toEqual(
      contents(sent.filter(({ recipient }) => recipient === member)),
    );
    expect(allMail.filter(({ from }) => from === 'muster')).toHaveLength(1);
  }
}

test('a lead and three teammates meet a goal, asking before each command, and then make no request', async () => {
  const editor = await openSample(withSignedCommands());
  await giveGoal(editor);

  // Two wait at once, so they work side by side, and the third has not started.
  await editor.rowWith('Allow', 'options.test.js').waitFor();
  await editor.rowWith('Allow', 'format.test.js').waitFor();
  await expect(editor.read('commands.log')).rejects.toThrow('ENOENT');
  expect(requestsOf(editor, 'integrator')).toEqual([]);
  for (const command of [...JOBS.map(({ check }) => check), 'npm test']) await editor.answerApproval('Allow', command);

  expect(await editor.finishedReply()).toContain('--json is added and tested');
  const spent = editor.model.requests.length;
  await expectGoalMet(editor);

  await editor.reload();
  await editor.rows(`${spent} of 500 requests`).waitFor();
  await editor.chat('@team rewrite it in Rust');
  await editor.reply('I know only one goal').waitFor();
  expect(editor.model.requests.slice(spent)).toMatchObject([{ mail: [{ content: 'rewrite it in Rust' }] }]);
});

test.for([
  ['the window is reloaded', (editor) => editor.reload()],
  ['the extension host is killed', (editor) => editor.killExtensionHost()],
])('the goal is met when %s half way, with no message lost or doubled and no command run twice', async ([, cut]) => {
  const editor = await openSample(withSignedCommands('formatter'), 'auto');
  const delivered = { recipient: 'parser', content: 'In a request that is never answered.' };
  const queued = { recipient: 'formatter', content: 'Sent while a command runs.' };
  const beforeMail = editor.model.hold(({ member, step }) => member === 'parser' && step === 2);
  const withMail = editor.model.hold(({ mail }) => mail.some(({ content }) => content === delivered.content));
  await giveGoal(editor);

  // Half way: parser has run its command and is in a request, formatter is in its command, integrator has mail.
  await beforeMail.reached;
  await asUser(editor, 'send_message', delivered);
  beforeMail.release();
  await withMail.reached;
  await expect.poll(() => signatures(editor)).toEqual(['formatter', 'parser']);
  await asUser(editor, 'send_message', queued);
  await editor.rows(/^leadidle/).waitFor();
  const spent = editor.model.requests.length;

  await cut(editor);
  withMail.release();
  await editor.rows('Paused after a restart').waitFor();
  expect(editor.model.requests).toHaveLength(spent);
  await editor.palette('Muster: Resume Team');

  await expectGoalMet(editor, [delivered, queued]);
  const [command] = requestsOf(editor, 'formatter')
    .at(-1)
    .allResults.filter(({ name }) => name === 'run_command');
  expect(command.output).toMatch(/^Outcome unknown/);
});
