import { EventEmitter, on, once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { gate } from '../../src/hosts/pi/gate';
import { httpError } from '../support/agents/model-server.mjs';
import { isRunning } from '../support/agents/panes.mjs';
import { setUp } from '../support/agents/pi.mjs';
import { GO_ON, hitLimit, resumeTeam } from '../support/agents/rate-limit.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { startSandboxed } from '../support/agents/sandboxed.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const PANE = 'crew: ann';

/** A rig whose model the test plays: `next()` gives its next request, which waits for `reply` or `refuse`. */
async function start({ pi = setUp, ...options }) {
  const events = new EventEmitter();
  const requests = on(events, 'request');
  const script = (seen, { signal }) =>
    new Promise((reply, refuse) => events.emit('request', { ...seen, signal, reply, refuse }));
  const rig = await startAgentRig({ agents: { pi }, script, ...options });
  return { rig, next: async () => (await requests.next()).value[0] };
}

const create = (rig, ann) =>
  rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host: 'pi', ...ann }] });
const tell = async (rig, content) => (await rig.ok('send_message', { recipient: 'ann', content })).message;
const becomes = (rig, view) => expect.poll(() => rig.view('ann')).toMatchObject(view);
const shows = (rig, text) => expect.poll(() => rig.tmux.screen(PANE)).toContain(text);
const contents = (mail) => mail.map(({ content }) => content);
const inboxOf = async (rig, agent_name) => (await rig.ok('read_inbox', { agent_name, unread_only: false })).messages;
const piFile = (home, name) => join(home, '.pi/agent', name);

async function answer(rig, subject, isAllowed) {
  await expect.poll(async () => (await rig.tmux.screen(PANE)).replace(/\s+/g, ' ')).toContain(`? ${subject}`);
  await rig.tmux.type(PANE, isAllowed ? ['Down', 'Enter'] : ['Enter']);
}

/** An MCP server of the user's, with a tool that only reads and one that does not. `called` lists the calls. */
async function startNotesServer() {
  const called = [];
  const handler = createMcpHandler(() => {
    const mcp = new McpServer({ name: 'notes', version: '1' });
    for (const name of ['look', 'erase']) {
      mcp.registerTool(name, { description: name, annotations: { readOnlyHint: name === 'look' } }, () => {
        called.push(name);
        return { content: [{ type: 'text', text: `${name} done` }] };
      });
    }
    return mcp;
  });
  const server = createServer(toNodeHandler(handler));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const mcpServers = { notes: { url: `http://127.0.0.1:${server.address().port}/mcp`, exposure: 'direct' } };
  return { called, addTo: (home) => writeFileSync(piFile(home, 'mcp.json'), JSON.stringify({ mcpServers })) };
}

test('pi is woken, steered and interrupted, asks in its terminal, and keeps what the user has', async () => {
  const root = join(scratchFolder({ 'my project/.vscode/tasks.json': '{}' }), 'my project');
  symlinkSync('.vscode', join(root, 'plain'));
  const { rig, next } = await start({ root, pi: (given) => ({ ...setUp(given), args: ['--tools', '+codemode'] }) });
  const notes = await startNotesServer();
  notes.addTo(rig.home);
  writeFileSync(piFile(rig.home, 'APPEND_SYSTEM.md'), 'The user likes tabs.');
  const configuration = () =>
    ['mcp.json', 'models.json', 'trust.json'].map((name) => readFileSync(piFile(rig.home, name), 'utf8'));
  const before = configuration();

  const prompt = `"Quoted" 'twice', $(not run) \`nor this\` \\ %PATH% é😀\n`.repeat(400).trim();
  await create(rig, { prompt, instructions: 'Review with care.', model: 'scripted/second', thinking: 'high' });
  let request = await next();
  expect(contents(request.mail)).toEqual([prompt]);
  expect(request.system).toContain('Review with care.');
  expect(request.system).toContain('The user likes tabs.');
  expect(request.body).toMatchObject({ model: 'second', reasoning_effort: 'high' });
  expect(request.tools).toEqual(expect.arrayContaining(['send_message', 'bash', 'mcp__notes__look']));
  expect(request.tools).not.toContain('spawn_teammate');
  await becomes(rig, { status: 'working' });
  request.reply('Read it all.');
  await becomes(rig, { status: 'idle' });
  expect(contents(await inboxOf(rig, 'lead')).join()).toContain('Read it all.');

  // Mail leaves a half-typed line alone. Team tools, edits and tools that only read need no approval.
  await rig.tmux.type(PANE, 'half a line');
  await shows(rig, 'half a line');
  await tell(rig, 'Wake up.');
  request = await next();
  expect(contents(request.mail)).toEqual(['Wake up.']);
  request.reply([
    call('send_message', { recipient: 'lead', content: 'Awake.' }),
    call('write', { path: 'a.txt', content: 'a' }),
    call('mcp__notes__look'),
  ]);
  request = await next();
  expect(await inboxOf(rig, 'lead')).toContainEqual(expect.objectContaining({ from: 'ann', content: 'Awake.' }));
  expect([rig.read('a.txt'), notes.called]).toEqual(['a', ['look']]);

  // A command asks. Mail leaves the dialog open, and arrives in the same turn.
  request.reply(call('bash', { command: 'env > env.txt' }));
  await becomes(rig, { status: 'waiting', activity: expect.stringContaining('Run this command?') });
  await tell(rig, 'A correction.');
  expect((await inboxOf(rig, 'ann')).at(-1).state).toBe('queued');
  expect(existsSync(join(root, 'env.txt'))).toBe(false);
  await answer(rig, 'env > env.txt', true);
  request = await next();
  // Nothing shows that pi has the mail, so the answer may have overtaken it.
  while (request.mail.length === 0) {
    request.reply(call('list_teammates'));
    request = await next();
  }
  expect(contents(request.mail)).toEqual(['A correction.']);
  const [, briefing] = /^MUSTER_PI_BRIEFING=(.*)$/m.exec(rig.read('env.txt'));
  expect(rig.read('env.txt')).not.toContain(JSON.parse(readFileSync(briefing, 'utf8')).gateway.token);

  // So do scripts' commands, other tools, and edits that leave the folder or grant power. Enter alone refuses.
  for (const [made, subject] of [
    [call('bash', { command: 'touch refused.txt' }), 'touch refused.txt'],
    [call('codemode', { code: 'await tools.bash({ command: "echo > refused.txt" })' }), 'echo > refused.txt'],
    [call('mcp__notes__erase'), '{}'],
    [call('write', { path: '../outside.txt', content: 'b' }), '../outside.txt'],
    [call('write', { path: '@plain/tasks.json', content: 'b' }), '@plain/tasks.json'],
  ]) {
    request.reply(made);
    await answer(rig, subject, false);
    request = await next();
    expect(request.results[0].output).toContain('did not approve');
  }
  expect(['refused.txt', '../outside.txt'].filter((path) => existsSync(join(root, path)))).toEqual([]);
  expect([rig.read('.vscode/tasks.json'), notes.called]).toEqual(['{}', ['look']]);

  // The last request is never answered.
  const hungUp = once(request.signal, 'abort');
  await rig.ok('interrupt_agent', { target: 'ann' });
  await hungUp;
  await becomes(rig, { status: 'idle' });
  await shows(rig, 'half a line');

  // The user's own turn shows, and their Escape loses no mail.
  await rig.tmux.type(PANE, 'Enter');
  request = await next();
  expect(request.messages.at(-1).text).toBe('half a line');
  await becomes(rig, { status: 'working' });
  await tell(rig, 'Held.');
  await rig.tmux.type(PANE, 'Escape');
  await becomes(rig, { status: 'idle' });
  expect((await inboxOf(rig, 'ann')).at(-1).state).toBe('queued');
  await tell(rig, 'Go on.');
  request = await next();
  expect(contents(request.allMail).slice(1)).toEqual(['Wake up.', 'A correction.', 'Held.', 'Go on.']);

  // An interruption closes a dialog, and its command does not run.
  request.reply(call('bash', { command: 'touch refused.txt' }));
  await becomes(rig, { status: 'waiting' });
  await rig.ok('interrupt_agent', { target: 'ann' });
  await becomes(rig, { status: 'idle' });
  await expect.poll(() => rig.tmux.screen(PANE)).not.toContain('Run this command?');
  expect(existsSync(join(root, 'refused.txt'))).toBe(false);
  expect(configuration()).toEqual(before);
});

test('the same pi is joined after a reload, and a new one resumes its session', async () => {
  const { next, ...started } = await start({ settings: { permissions: 'auto', resume: 'always' } });
  let { rig } = started;
  async function pidOfPi(request) {
    request.reply(call('bash', { command: 'echo $PPID' }));
    const following = await next();
    return [Number(following.results[0].output), following];
  }
  await create(rig, { prompt: 'First.' });
  let [pid, request] = await pidOfPi(await next());

  // Its turn ends while the window is away.
  await rig.teams.close();
  request.reply('Finished alone.');
  await shows(rig, 'Finished alone.');
  rig = await rig.restart();
  await becomes(rig, { status: 'idle' });
  expect(contents(await inboxOf(rig, 'lead')).join()).toContain('Finished alone.');

  // A team tool waits for the window to come back.
  await tell(rig, 'Second.');
  request = await next();
  await expect.poll(async () => (await inboxOf(rig, 'ann')).at(-1).state).toBe('delivered');
  await rig.teams.close();
  request.reply(call('send_message', { recipient: 'lead', content: 'Across the reload.' }));
  await shows(rig, 'send_message');
  rig = await rig.restart();
  request = await next();
  expect(request.results[0].value.message).toEqual({ id: expect.stringMatching(/^msg-/), to: 'lead' });
  let again;
  [again, request] = await pidOfPi(request);
  expect([again, await rig.tmux.titles()]).toEqual([pid, [PANE]]);
  expect(contents(request.allMail)).toEqual(['First.', 'Second.']);
  request.reply('Done.');
  await becomes(rig, { status: 'idle' });

  // A rate limit pauses the team, and is not told again after a reload.
  await hitLimit(rig, () => tell(rig, 'Hurry.'));
  rig = await rig.restart();
  await resumeTeam(rig);
  request = await next();
  expect(contents(request.mail).at(-1)).toEqual(GO_ON);
  request.reply('Went on.');
  await becomes(rig, { status: 'idle', result: 'Went on.' });
  expect(rig.team.state.pause).toBeUndefined();

  // The member follows the user into a new session, even one that found the team's tools away.
  await rig.teams.close();
  await rig.tmux.type(PANE, '/new', 'Enter');
  await shows(rig, 'muster: failed');
  rig = await rig.restart();
  await tell(rig, 'Third.');
  request = await next();
  expect(request.tools).toContain('send_message');
  request.reply('Noted.');
  await becomes(rig, { status: 'idle' });

  await rig.teams.close();
  await rig.tmux.kill(PANE);
  await expect.poll(() => isRunning(pid)).toBe(false);
  rig = await rig.restart({ settings: { permissions: 'ask', resume: 'always' } });
  await tell(rig, 'Fourth.');
  request = await next();
  expect(contents(request.allMail)).toEqual(['Third.', 'Fourth.']);
  request.reply(call('write', { path: 'a.txt', content: 'a' }));
  await becomes(rig, { status: 'waiting', activity: expect.stringContaining('Change this file?') });
  await answer(rig, 'a.txt', true);
  await next();
  expect(rig.read('a.txt')).toBe('a');
});

test('a read-only pi cannot write, and one that cannot work says why', async () => {
  const { rig, next } = await start({
    pi: (given) => setUp({ ...given, loggedIn: false, trusted: false }),
    files: { '.pi/settings.json': '{}' },
    settings: { permissions: 'auto' },
  });
  await create(rig, { prompt: 'Look.', model: 'scripted/first', read_only: true });
  await becomes(rig, { status: 'waiting', activity: 'the trust dialog in its terminal' });
  await shows(rig, 'Trust project folder?');
  await rig.tmux.type(PANE, 'Enter');
  await becomes(rig, { status: 'failed', error: expect.stringContaining('pi is not logged in to scripted.') });

  setUp({ home: rig.home, root: rig.root, url: rig.model.url });
  const notes = await startNotesServer();
  notes.addTo(rig.home);
  await rig.ok('spawn_teammate', { name: 'ann', host: 'pi', read_only: true });
  let request = await next();
  expect(contents(request.mail)).toEqual(['Look.']);
  expect(request.tools).toEqual(expect.arrayContaining(['read', 'grep', 'ls', 'send_message']));
  request.reply([
    call('write', { path: 'a.txt', content: 'a' }),
    call('bash', { command: 'touch a.txt' }),
    call('mcp__notes__erase'),
    call('mcp__notes__look'),
    call('read', { path: '.pi/settings.json' }),
  ]);
  request = await next();
  expect(request.results.map(({ output }) => output)).toEqual([
    expect.stringContaining('not found'),
    expect.stringContaining('not found'),
    expect.stringContaining('You are read-only'),
    'look done',
    '{}',
  ]);
  expect([existsSync(join(rig.root, 'a.txt')), notes.called]).toEqual([false, ['look']]);

  request.refuse(httpError(401, 'The key has expired.'));
  await becomes(rig, { status: 'failed', error: expect.stringContaining('The key has expired.') });
  await expect.poll(() => rig.tmux.titles()).toEqual([]);
});

test('a model that pi lacks is refused with those that it has', async () => {
  const { rig, next } = await start({});
  await rig.ok('team_create', { team_name: 'crew' });
  for (const model of ['sonnet', 'scripted/third']) {
    expect((await rig.refused('spawn_teammate', { name: 'ann', host: 'pi', model })).message).toContain(
      `pi has no model "${model}". It has: scripted/first, scripted/second.`,
    );
  }
  await rig.ok('spawn_teammate', { name: 'ann', host: 'pi', model: 'Sec:high', prompt: 'Go.' });
  expect((await next()).body).toMatchObject({ model: 'second', reasoning_effort: 'high' });
});

test.for([
  ['src', false],
  ['.vscode', true],
  ['plain', true],
])('an edit by a pi that works in %s asks only if that folder grants power', async ([folder, asks]) => {
  const root = scratchFolder({ '.vscode/tasks.json': '{}', 'src/tasks.json': '{}' });
  symlinkSync('.vscode', join(root, 'plain'));
  const write = { toolName: 'write', input: { path: 'tasks.json' } };
  const context = { cwd: join(root, folder), ui: { select: async () => 'No' } };
  for (const permissions of ['edit', 'auto'])
    expect((await gate(write, undefined, {}, context, { read: async () => ({ permissions }) }))?.block ?? false).toBe(
      asks,
    );
});

test("in the sandbox mode, pi's only shell is Muster's, and its file tools keep to the same limits", async () => {
  const ann = await startSandboxed('pi', setUp);
  const { root, home } = ann.rig;
  expect(ann.request.tools).not.toContain('bash');
  const command = `ln -s ${ann.key} key; ln -s ${root} out; touch out/b.txt`;
  expect(await ann.use(call('run_command', { command }))).toContain('Read-only file system');

  const paths = [
    ann.key,
    'key',
    '@~/.ssh/id_made_up',
    `file://${ann.key}`,
    '/proc/self/environ',
    `${home}/.pi/agent/auth.json`,
  ];
  for (const path of paths) expect(await ann.use(call('read', { path }))).toContain('The sandbox blocked reading');
  expect(await ann.use(call('write', { path: 'out/b.txt', content: 'b' }))).toContain('The sandbox blocked writing');
  expect(existsSync(join(root, 'b.txt'))).toBe(false);

  await ann.use(call('write', { path: 'b.txt', content: 'mine' }));
  expect(await ann.use(call('read', { path: 'b.txt' }))).toBe('mine');
  expect(ann.rig.team.state.approvalCount).toBe(0);
});
