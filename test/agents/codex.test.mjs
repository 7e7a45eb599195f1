import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killAll, processTree } from '../../scripts/process-tree.mjs';
import { readIfThere } from '../../src/hosts/claude-code/folder-files';
import { setUp } from '../support/agents/codex.mjs';
import { httpError } from '../support/agents/model-server.mjs';
import { ownServer } from '../support/agents/own-server.mjs';
import { isRunning } from '../support/agents/panes.mjs';
import { GO_ON, hitLimit, resumeTeam } from '../support/agents/rate-limit.mjs';
import { skipShortWaits, startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const PANE = 'crew: ann';

const run = (cmd) => call('exec_command', { cmd, login: false });
const runUnconfined = (cmd) =>
  call('exec_command', { cmd, login: false, sandbox_permissions: 'require_escalated', justification: 'May I?' });
const addFile = (name) => run(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${name}\n+text\n*** End Patch\nEND`);
const contents = (mail) => mail.map(({ content }) => content);

/** Links are left out: those in Codex's home lead to its own program, which is huge. */
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? [path] : [];
  });

/** A team in which the test answers each of the model's requests, for one Codex named ann. */
async function startCrew(options, rigOptions) {
  const crew = {
    rig: await startAgentRig({
      agents: { codex: (where) => setUp({ ...where, ...options }) },
      script: (seen) => new Promise((reply, refuse) => Object.assign(seen, { reply, refuse })),
      sleep: skipShortWaits,
      ...rigOptions,
    }),
    spawn: (profile) => crew.rig.ok('spawn_teammate', { name: 'ann', host: 'codex', ...profile }),
    send: (content) => crew.rig.ok('send_message', { recipient: 'ann', content }),
    type: (...keys) => crew.rig.tmux.type(PANE, ...keys),
    shows: (text) => expect.poll(() => crew.rig.tmux.screen(PANE)).toContain(text),
    is: (view) => expect.poll(() => crew.rig.view('ann')).toMatchObject(view),
    config: () => readFileSync(join(crew.rig.home, '.codex/config.toml'), 'utf8'),
    has: (file) => existsSync(join(crew.rig.root, file)),
    async nextRequest() {
      return Object.assign(await crew.rig.model.request(({ reply, isTaken }) => reply && !isTaken), { isTaken: true });
    },
    /** Answers `request`, and gives the one that follows. */
    answer(request, reply) {
      request.reply(reply);
      return crew.nextRequest();
    },
    async reports(text) {
      const inbox = async () => (await crew.rig.ok('read_inbox', { unread_only: false })).messages;
      await expect.poll(async () => contents(await inbox()).join('\n')).toContain(text);
    },
    async processes() {
      const pid = await crew.rig.tmux.run('display-message', '-p', '#{pid}');
      return processTree(Number(pid)).slice(1);
    },
    appServer: async () => (await crew.processes()).findLast(({ command }) => command.includes(' app-server ')),
  };
  await crew.rig.ok('team_create', { team_name: 'crew' });
  return crew;
}

test('Codex takes its role and mail without a keystroke, and leaves dialogs and drafts to the user', async () => {
  const root = join(scratchFolder(), "it's a folder");
  mkdirSync(root);
  const settings = [
    'sandbox_mode = "danger-full-access"',
    'approval_policy = "never"',
    `mcp_servers.own = { command = "node", args = ${JSON.stringify(ownServer.args)}, required = true }`,
  ];
  const crew = await startCrew({ trusted: false, settings }, { root, settings: { permissions: 'edit' } });
  const { rig } = crew;
  const config = crew.config();
  const prompt = `${'"a" \'b\' `c` $(d) \\n %e% é 🙂\t\n'.repeat(600)}The end.`;
  const instructions = 'Say "aye" \\ never $(nay),\nin 🙂.';
  await crew.spawn({ prompt, instructions, model: 'openai/other', thinking: 'high' });

  await expect.poll(() => rig.tmux.screen(PANE)).toMatch(/Trust this folder\?|Do you trust/);
  await crew.is({ status: 'waiting', activity: expect.stringContaining('trust'), unread: 1 });
  expect(rig.model.requests).toEqual([]);
  await crew.type('Enter');
  let request = await crew.nextRequest();
  expect(request).toMatchObject({ model: 'other', body: { reasoning: { effort: 'high' } } });
  expect(request.system).toContain(instructions);
  expect(contents(request.mail)).toEqual([prompt]);
  expect(request.tools).toEqual(expect.arrayContaining(['send_message', 'mcp__own.ping']));
  expect(request.tools).not.toContain('spawn_teammate');

  // Team tools and writes in the folder ask nothing. Commands cannot read the tokens from their environment.
  request = await crew.answer(request, call('list_teammates'));
  expect(request.results[0].output).toContain('"ann"');
  request = await crew.answer(request, run('touch inside; echo "[$MUSTER_GATEWAY_TOKEN$MUSTER_CODEX_TOKEN]"'));
  expect(request.results[0].output).toContain('[]');
  expect(crew.has('inside')).toBe(true);

  request.reply(runUnconfined('touch approved'));
  await crew.is({ status: 'waiting', activity: 'an approval in its terminal' });
  await crew.shows('Would you like to run');
  await crew.send('A correction.');
  await crew.shows('Would you like to run');
  expect(crew.has('approved')).toBe(false);
  await crew.type('y');
  request = await crew.nextRequest();
  expect(crew.has('approved')).toBe(true);
  // Nothing shows that Codex has the mail, so the answer may have overtaken it.
  while (request.mail.length === 0) request = await crew.answer(request, call('list_teammates'));
  expect(contents(request.mail)).toEqual(['A correction.']);
  request.reply('All done.');
  await crew.reports('All done.');
  await crew.is({ status: 'idle', unread: 0 });

  await crew.type('half a line');
  await crew.shows('half a line');
  await crew.send('Wake up.');
  request = await crew.nextRequest();
  expect(contents(request.mail)).toEqual(['Wake up.']);
  expect(JSON.stringify(request.messages)).not.toContain('half a line');

  // The model never answers. Codex drops the mail that waits for its next request, so Muster must keep it.
  await crew.send('Do not lose this.');
  await rig.ok('interrupt_agent', { target: 'ann' });
  await crew.shows('interrupted');
  await crew.send('Go on.');
  request = await crew.nextRequest();
  while (!contents(request.allMail).includes('Go on.')) request = await crew.answer(request, call('list_teammates'));
  expect(contents(request.allMail).slice(-3)).toEqual(['Wake up.', 'Do not lose this.', 'Go on.']);
  request.reply('Went on.');
  await crew.reports('Went on.');
  await crew.is({ status: 'idle' });

  // The user's own turn, and the user's own end to it.
  await crew.shows('half a line');
  await crew.type('Enter');
  expect((await crew.nextRequest()).messages.at(-1).text).toBe('half a line');
  await crew.is({ status: 'working' });
  await crew.shows('esc to interrupt');
  await crew.type('Escape');
  await crew.is({ status: 'idle' });

  const channel = filesIn(rig.storage).find((file) => file.endsWith('channel.json'));
  const tokens = [
    JSON.parse(readFileSync(channel, 'utf8')).token,
    readFileSync(join(channel, '../codex-token'), 'utf8'),
  ];
  const exposed = [...(await crew.processes()).map(({ command }) => command), ...filesIn(rig.home).map(readIfThere)];
  expect(exposed.filter((text) => tokens.some((token) => text.includes(token)))).toEqual([]);
  expect(crew.config()).toBe(`${config}\n[projects."${root}"]\ntrust_level = "trusted"\n`);

  const { pid } = await crew.appServer();
  await crew.type('C-d');
  await crew.is({ status: 'stopped' });
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('Codex is joined again after a reload, and resumes its thread with the rights of the day', async () => {
  const crew = await startCrew({}, { settings: { permissions: 'auto', resume: 'always' } });
  const config = crew.config();
  // Codex offers its own models their tools in another way.
  await crew.spawn({ prompt: 'First.', model: 'gpt-6.1-sol' });
  let request = await crew.nextRequest();
  expect(request.tools).toContain('team_task_list');
  expect(request.system).toContain('danger-full-access');
  const server = await crew.appServer();
  // Mail that is not yet stored as delivered would be sent again.
  await expect
    .poll(async () => (await crew.rig.ok('read_inbox', { agent_name: 'ann', unread_only: false })).messages[0].state)
    .toBe('delivered');

  // One reload in the middle of a turn, and one in which the turn ends.
  crew.rig = await crew.rig.restart();
  await crew.is({ status: 'working' });
  request = await crew.answer(request, call('team_task_list'));
  expect(request.results[0].value).toBeDefined();
  await crew.rig.teams.close();
  request.reply('Ended meanwhile.');
  await crew.shows('Ended meanwhile.');
  crew.rig = await crew.rig.restart();
  await crew.reports('Ended meanwhile.');
  await crew.is({ status: 'idle' });

  // A rate limit pauses the team, and is not told again after a reload.
  await hitLimit(crew.rig, () => crew.send('Hurry.'));
  crew.rig = await crew.rig.restart();
  await resumeTeam(crew.rig);
  request = await crew.nextRequest();
  expect(contents(request.mail).at(-1)).toEqual(GO_ON);
  request.reply('Went on.');
  await crew.is({ status: 'idle', result: 'Went on.' });
  expect(crew.rig.team.state.pause).toBeUndefined();
  expect(await crew.appServer()).toEqual(server);
  expect(await crew.rig.tmux.titles()).toEqual([PANE]);

  await crew.rig.teams.close();
  await crew.rig.tmux.kill(PANE);
  await expect.poll(() => isRunning(server.pid)).toBe(false);
  crew.rig = await crew.rig.restart({ settings: { permissions: 'ask', resume: 'always' } });
  await crew.send('Second.');
  request = await crew.nextRequest();
  expect(contents(request.allMail)).toEqual(['First.', 'Hurry.', GO_ON, 'Second.']);
  request.reply(addFile('edited'));
  await crew.is({ status: 'waiting', activity: 'an approval in its terminal' });
  await crew.shows('Would you like to make');
  expect(crew.has('edited')).toBe(false);
  await crew.type('y');
  request = await crew.nextRequest();
  expect(crew.has('edited')).toBe(true);
  request.reply('Resumed.');
  await crew.reports('Resumed.');
  await crew.shows('Resumed.');

  // A review takes no input, so mail waits for its end.
  await crew.type('/review it');
  await crew.shows('/review it');
  await crew.type('Enter');
  request = await crew.nextRequest();
  await crew.is({ status: 'working' });
  await crew.send('After the review.');
  request = await crew.answer(request, 'No findings.');
  expect(contents(request.mail)).toEqual(['After the review.']);
  request.reply('Read it.');
  await crew.reports('Read it.');
  await expect.poll(() => crew.rig.tmux.screen(PANE)).not.toContain('esc to interrupt');

  // Mail follows the user to a new thread.
  await crew.type('/new');
  await crew.shows('/new');
  const { thread } = crew.rig.team.state.members.get('ann').notes;
  await crew.type('Enter');
  await crew.rig.until(({ members }) => members.get('ann').notes.thread !== thread);
  await crew.send('Third.');
  request = await crew.nextRequest();
  expect(contents(request.allMail)).toEqual(['Third.']);
  expect(request.system).toContain('`sandbox_mode` is `read-only`');
  expect(crew.config()).toBe(config);

  killAll([await crew.appServer()]);
  await crew.is({ status: 'failed', error: expect.stringContaining('SIGKILL') });
});

test('a read-only Codex cannot write, and one that cannot work says why', async () => {
  const crew = await startCrew({ loggedIn: false }, { settings: { permissions: 'auto' }, files: { seen: 'a sight' } });
  const { home, root, model, agents } = crew.rig;
  const instructions = 'Too long for a command line. '.repeat(5000);
  await crew.spawn({ prompt: 'Look.', instructions });
  await crew.is({ status: 'failed', error: expect.stringContaining('codex login'), unread: 1 });

  agents.codex.args = ['--no-such-option'];
  await crew.spawn();
  await crew.is({ status: 'failed', error: expect.stringContaining('--no-such-option') });

  agents.codex = setUp({ home, root, url: model.url, settings: ['sandbox_mode = "danger-full-access"'] });
  // What "don't ask again" leaves behind. Such a command would run outside the usual sandbox.
  mkdirSync(join(home, '.codex/rules'));
  writeFileSync(join(home, '.codex/rules/default.rules'), 'prefix_rule(pattern=["touch"], decision="allow")');
  await crew.spawn({ read_only: true });
  let request = await crew.nextRequest();
  expect(contents(request.mail)).toEqual(['Look.']);
  expect(readFileSync(/^.*role\.md$/m.exec(request.system)[0], 'utf8')).toContain(instructions.trim());
  request = await crew.answer(request, [
    run('cat seen; echo > written'),
    run('touch written'),
    addFile('written'),
    runUnconfined('touch written'),
  ]);
  expect(request.results).toHaveLength(4);
  expect(request.results[0].output).toContain('a sight');
  expect(crew.has('written')).toBe(false);
  await crew.send('Look closer.');
  while (request.allMail.length < 2) request = await crew.answer(request, call('list_teammates'));

  request.refuse(httpError(400, 'The model is retired.'));
  await crew.is({ status: 'failed', error: expect.stringContaining('The model is retired.') });
  await expect.poll(() => crew.rig.tmux.titles()).toEqual([]);

  await crew.spawn({ read_only: false, prompt: 'Write.' });
  await crew.answer(await crew.nextRequest(), run('echo > written'));
  expect(crew.has('written')).toBe(true);
});
