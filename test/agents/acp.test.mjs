import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { bundleForHost } from '../../scripts/build.mjs';
import { mayRun } from '../../src/hosts/acp/permissions';
import { answerApproval } from '../../src/team/members/approvals';
import { copilot, gemini, opencode } from '../support/agents/acp.mjs';
import { httpError } from '../support/agents/model-server.mjs';
import { answering, ownServer } from '../support/agents/own-server.mjs';
import { GO_ON, hitLimit, resumeTeam } from '../support/agents/rate-limit.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const AGENTS = {
  gemini: {
    ...gemini,
    asked: { model: 'gemini-2.5-pro', thinking: 'high' },
    sent: { model: 'gemini-2.5-pro' },
    configuration: '.gemini/settings.json',
    ownTool: 'mcp_own_ping',
    run: (command) => call('run_shell_command', { command, description: 'Looks around' }),
    write: (file_path) => call('write_file', { file_path, content: 'new\n' }),
    read: (file_path) => call('read_file', { file_path }),
  },
  copilot: {
    ...copilot,
    asked: { model: 'claude-opus-4.6', thinking: 'high' },
    sent: { model: 'claude-opus-4.6', effort: 'high' },
    configuration: '.copilot/mcp-config.json',
    ownTool: 'own-ping',
    run: (command) => call('bash', { command, description: 'Looks around' }),
    write: (path) => call('create', { path, file_text: 'new\n' }),
    read: (path) => call('view', { path }),
  },
  opencode: {
    ...opencode,
    asked: { model: 'scripted/second', thinking: 'high' },
    sent: { model: 'second', effort: 'high' },
    configuration: '.config/opencode/opencode.json',
    ownTool: 'own_ping',
    // It passes on the provider's words without the status.
    limitWords: 'Rate limit reached for requests.',
    run: (command) => call('bash', { command, description: 'Looks around' }),
    write: (filePath) => call('write', { filePath, content: 'new\n' }),
    read: (filePath) => call('read', { filePath }),
  },
};

/** The processes that work in a folder. An agent's commands do, whoever their parent is. */
const processesIn = (folder) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  });

const PACKAGES = { gemini: '@google/gemini-cli', copilot: '@github/copilot', opencode: 'opencode-ai' };

/** Asked for its version, an agent starts in full. One test of each bears that, and the others use this entry. */
function withInstantVersion({ command, ...entry }) {
  const version = inject('agents').pinned[PACKAGES[command]];
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo ${version}\nexec ${command} "$@"\n`;
  const path = join(scratchFolder(), command);
  writeFileSync(path, script, { mode: 0o755 });
  // Gemini would also start itself twice.
  return { ...entry, command: path, env: { ...entry.env, GEMINI_CLI_NO_RELAUNCH: 'true' } };
}

/** Runs an agent, but says that it takes MCP servers only over stdio, and ends if it is given another kind. */
const WITHOUT_HTTP = `
  const agent = require('child_process').spawn(process.argv[1], process.argv.slice(2), { stdio: ['pipe', 'pipe', 'inherit'] });
  const eachMessage = (input, take) => require('readline').createInterface(input).on('line', (line) => take(JSON.parse(line)));
  eachMessage(process.stdin, (message) => {
    if (message.params?.mcpServers?.some(({ command }) => !require('path').isAbsolute(command))) process.exit(9);
    agent.stdin.write(JSON.stringify(message) + '\\n');
  });
  eachMessage(agent.stdout, (message) => {
    delete message.result?.agentCapabilities?.mcpCapabilities;
    console.log(JSON.stringify(message));
  });`;

const minute = () => Math.floor(Date.now() / 60_000);
const never = () => new Promise(() => {});

/** The model gives what `play` has queued, one reply a request, and then "Done.". */
async function startCrew(agents, options) {
  const root = join(scratchFolder({ 'the project/notes.txt': 'old words\n' }), 'the project');
  const replies = [];
  const script = (seen) => {
    const reply = replies.shift() ?? 'Done.';
    return typeof reply === 'function' ? reply(seen) : reply;
  };
  const equip = (rig) =>
    Object.assign(rig, {
      play: (...more) => replies.push(...more),
      mail: (content) => rig.ok('send_message', { recipient: 'ann', content }),
      heard: (content) => rig.model.request(({ mail }) => mail.some((message) => message.content.includes(content))),
      leadsMail: async () => (await rig.ok('read_inbox')).messages.map(({ content }) => content),
      /** Gives the next request for approval, once it is answered. */
      async answer(allowed) {
        await rig.until(({ approvals, working }) => approvals.size > 0 || working.size === 0);
        const [approval] = rig.team.state.approvals.values();
        expect(approval, rig.view('ann').error).toBeDefined();
        await rig.team.commit('user', (change) => answerApproval(change, approval.id, allowed));
        return approval;
      },
      async failure(name = 'ann') {
        await rig.until(() => rig.view(name).status === 'failed');
        return rig.view(name).error;
      },
      reload: async (changed) => equip(await rig.restart(changed)),
      async shutDown() {
        await rig.ok('team_shutdown');
        await expect.poll(() => processesIn(root)).toEqual([]);
      },
    });
  const rig = equip(await startAgentRig({ agents, root, script, ...options }));
  await rig.ok('team_create', { team_name: 'crew' });
  return rig;
}

describe.each(Object.entries(AGENTS))('%s', (host, agent) => {
  const setUp = (given) => agent.setUp({ ...given, ownServer });

  test('works in a team, asks the user, is interrupted and comes back after a reload', async () => {
    let rig = await startCrew({ [host]: setUp }, { settings: { resume: 'always' } });
    const inRoot = (path) => join(rig.root, path);
    const configuration = () => readFileSync(join(rig.home, agent.configuration), 'utf8');
    const configured = configuration();
    mkdirSync(inRoot('.vscode'));

    const prompt = `Go. ${`"double" 'single' $HOME \`id\` \\ é @notes.txt\n`.repeat(500)}End.`;
    rig.play(call('list_teammates'), agent.write(inRoot('plain.txt')), 'All is well.');
    const { member } = await rig.ok('spawn_teammate', {
      name: 'ann',
      host,
      prompt,
      instructions: 'Rhyme.',
      ...agent.asked,
    });
    await rig.rest();
    expect(await rig.leadsMail()).toContainEqual(expect.stringContaining('All is well.'));
    const firstMinute = minute();
    const [first, second] = rig.model.requests;
    expect({ model: first.model, effort: first.body.reasoning_effort }).toEqual(agent.sent);
    expect(member.thinkingApplied).toBe('effort' in agent.sent);
    expect(host === 'gemini' ? first.messages.at(-1).text : first.system).toContain('Rhyme.');
    expect(first.mail.map(({ content }) => content)).toEqual([prompt]);
    expect(first.tools).toContain(agent.ownTool);
    expect(second.results[0].output).toContain('"name":"ann"');
    expect(rig.read('plain.txt')).toBe('new\n');
    expect(rig.team.state.approvalCount).toBe(0);
    const transcript = JSON.stringify(rig.team.state.members.get('ann').transcript);
    expect(transcript).toMatch(/list_teammates.*plain\.txt.*All is well/);

    // Commands, and files that grant power, are the user's to allow. Mail waits for the end of the turn.
    rig.play(agent.run('touch allowed'), agent.write(inRoot('.vscode/tasks.json')), agent.run('> refused'));
    await rig.mail('Build it.');
    await rig.until(({ approvals }) => approvals.size > 0);
    expect(rig.view('ann').status).toBe('waiting');
    await rig.mail('One more thing.');
    expect(await rig.answer(true)).toMatchObject({ member: 'ann', kind: 'command', subject: 'touch allowed' });
    expect(await rig.answer(true)).toMatchObject({
      kind: 'edit',
      subject: '.vscode/tasks.json',
      detail: expect.stringContaining('+new'),
    });
    expect(await rig.answer(false)).toMatchObject({ subject: '> refused' });
    await rig.heard('One more thing.');
    await rig.rest();
    expect(['allowed', '.vscode/tasks.json', 'refused'].map(inRoot).map(existsSync)).toEqual([true, true, false]);

    // An interrupt ends a stream that never would, and withdraws an open request.
    rig.play(never, agent.run('touch withdrawn'));
    await rig.mail('Think.');
    await rig.heard('Think.');
    await rig.ok('interrupt_agent', { target: 'ann' });
    await rig.mail('Try again.');
    await rig.until(({ approvals }) => approvals.size > 0);
    await rig.ok('interrupt_agent', { target: 'ann' });
    expect(rig.team.state.approvals.size).toBe(0);

    // A reload ends the agent with its command, and a new process goes on with the same session.
    rig.play(agent.run('touch started; sleep 600'));
    await rig.mail('Take your time.');
    await rig.answer(true);
    await expect.poll(() => existsSync(inRoot('started'))).toBe(true);
    const before = processesIn(rig.root);
    // The older Gemini CLI overwrites a session that it is asked to load in the minute in which that began.
    if (host === 'gemini' && inject('agents').releases === 'oldest')
      await expect.poll(minute, { timeout: 61_000 }).toBeGreaterThan(firstMinute);
    const asked = rig.model.requests.length;
    rig.play(agent.run('touch unasked'), call('send_message', { recipient: 'lead', content: 'Back.' }));
    rig = await rig.reload({ settings: { resume: 'always', permissions: 'auto' } });
    await rig.rest();
    expect(await rig.leadsMail()).toContain('Back.');
    expect(rig.model.requests[asked].allMail[0].content).toBe(prompt);
    expect(['withdrawn', 'unasked'].map(inRoot).map(existsSync)).toEqual([false, true]);
    await expect.poll(() => processesIn(rig.root).filter((pid) => before.includes(pid))).toEqual([]);

    // A rate limit pauses the team, and the same process goes on.
    await hitLimit(rig, () => rig.mail('Hurry.'), agent.limitWords);
    await resumeTeam(rig);
    await rig.rest();
    expect(rig.model.requests.at(-1).allMail.at(-1).content).toEqual(GO_ON);

    rig.model.script = () => Promise.reject(httpError(400, 'The model is retired'));
    await rig.mail('Once more.');
    expect(await rig.failure()).toMatch(/failed its turn: .*The model is retired/);
    expect(configuration()).toBe(configured);
    await rig.shutDown();
  });

  test('cannot write when it is read-only, whatever the permissions', async () => {
    const agents = { [host]: (given) => withInstantVersion(setUp(given)) };
    const rig = await startCrew(agents, { settings: { permissions: 'auto' } });
    const [notes, made] = ['notes.txt', 'made'].map((path) => join(rig.root, path));
    const report = call('send_message', { recipient: 'lead', content: 'Read.' });
    rig.play(agent.write(made), agent.run('touch made'), agent.read(notes), report);
    await rig.ok('spawn_teammate', { name: 'ann', host, prompt: 'Go.', read_only: true });
    await rig.rest();
    expect(await rig.leadsMail()).toEqual(['Read.']);
    expect(existsSync(made)).toBe(false);
    expect(rig.model.requests[3].results[0].output).toContain('old words');
    for (const tool of [agent.write().name, agent.run().name, agent.ownTool])
      expect(rig.model.requests[0].tools).not.toContain(tool);
    await rig.shutDown();
  });
});

test.each([
  ['is not logged in', { loggedIn: false }, /^Gemini CLI is not logged in .*run "gemini"/],
  ['does not trust the folder', { trusted: false }, /does not trust .*the project.*--skip-trust/],
])('an agent that %s fails, and keeps its mail', async (_, option, error) => {
  const rig = await startCrew({ gemini: (given) => withInstantVersion(gemini.setUp({ ...given, ...option })) });
  await rig.ok('spawn_teammate', { name: 'ann', host: 'gemini', prompt: 'Go.' });
  expect(await rig.failure()).toMatch(error);
  expect(rig.view('ann').unread).toBe(1);
  await rig.shutDown();
});

test('Gemini CLI, which forgets a cancelled turn, is told its role again', async () => {
  const rig = await startCrew({ gemini: (given) => withInstantVersion(gemini.setUp(given)) });
  rig.play(never);
  await rig.ok('spawn_teammate', { name: 'ann', host: 'gemini', prompt: 'Go.', instructions: 'Rhyme.' });
  await rig.heard('Go.');
  await rig.ok('interrupt_agent', { target: 'ann' });
  await rig.mail('Again.');
  await rig.rest();
  expect(rig.model.requests[1]?.messages.at(-1).text).toMatch(/Rhyme\.[^]*Again\./);
  await rig.shutDown();
});

describe('an agent that the user has added', () => {
  test('asks before edits and commands, even if it is opencode, and cannot be read-only', async () => {
    const mine = (given) => ({ ...opencode.setUp(given), args: ['acp'] });
    const rig = await startCrew({ mine }, { settings: { permissions: 'ask' } });
    const refusal = await rig.refused('spawn_teammate', { name: 'ann', host: 'mine', read_only: true });
    expect(refusal).toMatchObject({
      code: 'HOST_UNAVAILABLE',
      message: expect.stringContaining('cannot be read-only'),
    });

    rig.play(AGENTS.opencode.write(join(rig.root, 'made')), AGENTS.opencode.run('touch made'));
    await rig.ok('spawn_teammate', { name: 'ann', host: 'mine', prompt: 'Go.' });
    expect(await rig.answer(false)).toMatchObject({ kind: 'edit', subject: 'made' });
    expect(await rig.answer(false)).toMatchObject({ kind: 'command', subject: 'touch made' });
    await rig.rest();
    expect(existsSync(join(rig.root, 'made'))).toBe(false);
    await rig.shutDown();
  });

  test('gets the team tools over stdio if it takes no MCP server over HTTP', async () => {
    const mine = (given) => {
      const { command, env } = opencode.setUp(given);
      return { command: 'node', args: ['-e', WITHOUT_HTTP, command, 'acp'], env };
    };
    const rig = await startCrew({ mine });
    rig.play(call('send_message', { recipient: 'lead', content: 'Over stdio: é' }), '');
    await rig.ok('spawn_teammate', { name: 'ann', host: 'mine', prompt: 'Go.' });
    await rig.rest();
    expect(await rig.leadsMail(), rig.view('ann').error).toContain('Over stdio: é');
    await rig.shutDown();
  });

  test('fails with the reason if it is missing, exits, is killed or lacks what Muster needs', async () => {
    const initialize = { protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } };
    const stub = answering({
      initialize,
      'session/new': { sessionId: 'one' },
      'session/prompt': { stopReason: 'refusal' },
    });
    const failing = {
      exits: [
        { command: 'sh', args: ['-c', 'echo Unknown flag >&2; exit 3'] },
        'exited with code 3. It said: Unknown flag',
      ],
      killed: [{ command: 'sh', args: ['-c', 'kill -KILL $$'] }, 'was killed by SIGKILL'],
      newer: [answering({ initialize: { protocolVersion: 9 } }), 'speaks version 9'],
      modelless: [stub, 'does not offer the model "big"'],
    };
    const rig = await startCrew({
      ...Object.fromEntries(Object.entries(failing).map(([host, [program]]) => [host, () => program])),
      missing: () => ({ command: 'no-such-agent' }),
      silent: () => answering({ initialize: null }),
      forgetful: () => stub,
    });
    expect((await rig.refused('spawn_teammate', { name: 'ann', host: 'missing' })).message).toContain(
      '"no-such-agent" was not found',
    );
    for (const [host, [, error]] of Object.entries(failing)) {
      await rig.ok('spawn_teammate', { name: host, host, model: 'big' });
      expect(await rig.failure(host)).toContain(error);
    }

    // One that cannot load its session starts anew, and says so.
    await rig.ok('spawn_teammate', { name: 'ann', host: 'forgetful', prompt: 'Go.' });
    await rig.rest();
    expect(await rig.leadsMail()).toContainEqual(expect.stringContaining('The model refused'));
    const reloaded = await rig.reload({ settings: { resume: 'always' } });
    await reloaded.mail('Again.');
    await reloaded.rest();
    expect(JSON.stringify(reloaded.team.state.members.get('ann').transcript)).toContain('cannot load sessions');

    await reloaded.ok('spawn_teammate', { name: 'bob', host: 'silent' });
    expect(reloaded.view('bob').status).toBe('starting');
    await reloaded.shutDown();
  });
});

test('an agent and its commands end when the extension host is killed', async () => {
  const folder = scratchFolder();
  const bundle = join(folder, 'process.cjs');
  await bundleForHost('src/hosts/acp/agent-process.ts', bundle);
  const stubborn = { command: 'sh', args: ['-c', 'trap "" TERM; setsid sh -c "echo up; sleep 600"'], env: {} };
  const start = `require(${JSON.stringify(bundle)}).startProcess(${JSON.stringify(stubborn)}, ${JSON.stringify(folder)})`;
  const host = spawn(process.execPath, ['-e', `${start}.output.pipe(process.stdout)`]);
  onTestFinished(() => host.kill('SIGKILL'));
  await once(host.stdout, 'data');
  expect(processesIn(folder)).not.toEqual([]);
  host.kill('SIGKILL');
  await expect.poll(() => processesIn(folder)).toEqual([]);
});

test('only what the model cannot forge passes for a team tool or a harmless edit', async () => {
  const cwd = scratchFolder({ '.git/config': '' });
  symlinkSync('.git/config', join(cwd, 'link'));
  const passes = (request, announced) =>
    mayRun(
      { cwd, member: {}, rules: () => ({ permissions: 'edit' }), ask: async () => false },
      { toolCallId: 'one', ...request },
      announced,
    );
  const name = 'mcp__muster__send_message';
  const edit = (...paths) => ({ kind: 'edit', locations: paths.map((path) => ({ path })) });

  expect(await passes({ name })).toBe(true);
  expect(await passes(edit('plain.txt'))).toBe(true);
  expect(await passes({ kind: 'execute', title: name, toolCallId: name, rawInput: { name } })).toBe(false);
  expect(await passes({}, { name, ...edit('plain.txt') })).toBe(false);
  for (const paths of [[], ['link'], ['../outside'], ['opencode.json'], ['plain.txt', '.git/config']])
    expect(await passes(edit(...paths)), paths.join()).toBe(false);
});
