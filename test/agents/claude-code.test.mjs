import { EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { claudeCodeDriver } from '../../src/hosts/claude-code';
import { setUp } from '../support/agents/claude-code.mjs';
import { httpError } from '../support/agents/model-server.mjs';
import { ownServer } from '../support/agents/own-server.mjs';
import { isRunning } from '../support/agents/panes.mjs';
import { GO_ON, hitLimit, resumeTeam } from '../support/agents/rate-limit.mjs';
import { skipShortWaits, startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const PANE = 'crew: ann';

/** A rig with ann, whose model requests the test answers one by one. */
async function startAnn({ claude, member, ...options }) {
  const root = join(scratchFolder(), "ann's project");
  mkdirSync(root);
  const [open, events] = [[], new EventEmitter()];
  const script = (seen, { signal }) =>
    new Promise((reply) => events.emit('request', open.push({ ...seen, signal, reply })));
  const agents = { 'claude-code': (place) => setUp({ ...place, ...claude }) };
  const ann = {
    rig: await startAgentRig({ root, agents, script, sleep: skipShortWaits, ...options }),
    async next() {
      while (open.length === 0) await once(events, 'request', { signal: AbortSignal.timeout(60_000) });
      return open.shift();
    },
    async answer(request, reply) {
      request.reply(reply);
      return ann.next();
    },
    spawn: (more) => ann.rig.ok('spawn_teammate', { name: 'ann', host: 'claude-code', ...member, ...more }),
    send: (content) => ann.rig.ok('send_message', { recipient: 'ann', content }),
    shows: (view) => expect.poll(() => ann.rig.view('ann')).toMatchObject(view),
    screen: () => ann.rig.tmux.screen(PANE),
    type: (...keys) => ann.rig.tmux.type(PANE, keys),
    /** A dialog ignores keys for a moment after it opens. */
    press: (key, until) =>
      expect.poll(async () => until(await ann.screen()) || void (await ann.type(key)), { interval: 700 }).toBe(true),
    leadsMail: async () => (await ann.rig.ok('read_inbox', { unread_only: false })).messages.map((one) => one.content),
    stateOf: async (content) =>
      (await ann.rig.ok('read_inbox', { agent_name: 'ann' })).messages.find((one) => one.content === content).state,
    has: (path) => existsSync(join(root, path)),
    write: (path) => call('Write', { file_path: join(root, path), content: 'text' }),
    /** Claude Code keeps a file for each of its processes. */
    pids: () =>
      readdirSync(join(ann.rig.home, '.claude/sessions')).flatMap((name) => /^\d+(?=\.json$)/.exec(name) ?? []),
  };
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') console.log(await ann.screen().catch(() => 'There is no pane.'));
  });
  await ann.rig.ok('team_create', { team_name: 'crew' });
  return ann;
}

const isAlive = (pid) => isRunning(Number(pid));
const contents = ({ mail }) => mail.map(({ content }) => content);
const command = (line) => call('Bash', { command: line });

test('is briefed, woken, steered and interrupted, and leaves dialogs and drafts to the user', async () => {
  const server = { ...ownServer, alwaysLoad: true };
  const ann = await startAnn({
    claude: { trusted: false, mcpServers: { own: server } },
    member: { model: 'anthropic/claude-sonnet-5-6', thinking: 'high', instructions: 'Review "everything" twice.' },
  });
  const { rig } = ann;
  const configuration = () => [
    readFileSync(join(rig.home, '.claude/settings.json'), 'utf8'),
    JSON.parse(readFileSync(join(rig.home, '.claude/.claude.json'), 'utf8')).mcpServers,
  ];
  const configured = configuration();
  const prompt = `${'It\'s "quoted", `ticked`, $(dollared) \\ & <tagged> — ünï 🙂\n'.repeat(340)}The end.`;
  await ann.spawn({ prompt });

  await ann.shows({ status: 'waiting', activity: expect.stringContaining('trust'), unread: 1 });
  await ann.press('Down', (screen) => screen.includes('❯ Yes'));
  await ann.type('Enter');
  let request = await ann.next();
  expect(contents(request)).toEqual([prompt]);
  expect(request.system).toContain('Review "everything" twice.');
  expect(request.body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'high' } });
  expect(request.tools).toContain('send_message');
  expect(request.tools).not.toContain('spawn_teammate');
  await ann.shows({ status: 'working' });

  // With the permissions `edit`, team tools and edits go through, and a command asks.
  request = await ann.answer(request, [call('team_task_create', { subject: 'From ann' }), ann.write('edited.txt')]);
  expect(request.results[0].value.task).toEqual({ id: 'task-1', revision: 1, status: 'pending' });
  expect(ann.has('edited.txt')).toBe(true);
  request.reply(command('node -e "console.log(6 * 7, process.env.ELECTRON_RUN_AS_NODE)"'));
  await ann.shows({ status: 'waiting', activity: expect.stringContaining('permission') });
  await ann.send('A correction.');
  await expect.poll(() => transcriptOf(rig)).toContain('A correction.');
  expect(await ann.screen()).toContain('Do you want to proceed?');
  expect(rig.view('ann').status).toBe('waiting');
  expect(await ann.stateOf('A correction.')).toBe('queued');
  await ann.press('Enter', (screen) => !screen.includes('Do you want to proceed?'));
  request = await ann.next();
  expect(request.results[0].output).toContain('42 undefined');
  expect(contents(request)).toEqual(['A correction.']);

  await ann.type('half a line');
  request.reply('My closing words.');
  await ann.shows({ status: 'idle' });
  expect(await ann.leadsMail()).toContain('My closing words.');

  // The model never answers. Mail that Claude Code has queued meanwhile is taken back, and arrives once.
  await ann.send('Wake up.');
  request = await ann.next();
  expect(contents(request)).toEqual(['Wake up.']);
  // Claude Code does not wait for the user's own servers before its first request.
  expect(request.tools).toContain('mcp__own__ping');
  await ann.send('Queued behind it.');
  await expect.poll(() => transcriptOf(rig)).toContain('Queued behind it.');
  await rig.ok('interrupt_agent', { target: 'ann' });
  await expect.poll(() => request.signal.aborted).toBe(true);
  request = await ann.next();
  expect(request.allMail.filter(({ content }) => content === 'Queued behind it.')).toHaveLength(1);
  expect(request.messages.map(({ text }) => text).join()).toContain('interrupted through Muster');

  // No hook tells of the user's own Esc.
  await ann.shows({ status: 'working' });
  await ann.type('Escape');
  await ann.shows({ status: 'idle' });
  expect(await ann.screen()).toMatch(/❯\shalf a line/);

  await ann.type('Enter');
  request = await ann.next();
  await ann.shows({ status: 'working' });

  // The turn lasts as long as a subagent in the background does.
  request.reply(call('Agent', { description: 'Look', prompt: 'Your name is sub.', subagent_type: 'general-purpose' }));
  const [own, subagents] = [await ann.next(), await ann.next()].sort((a, b) => a.member.localeCompare(b.member));
  own.reply('Delegated.');
  await expect.poll(ann.screen).toContain('Delegated.');
  (await ann.answer(subagents, 'Looked.')).reply('All done.');
  await ann.shows({ status: 'idle', result: expect.stringMatching(/^Delegated\.\s+All done\.$/) });
  expect(configuration()).toEqual(configured);
  expect(readdirSync(rig.root)).toEqual(['edited.txt']);
});

test('goes on in the same process after a reload, and in the same session after a restart', async () => {
  const ann = await startAnn({ settings: { permissions: 'auto', resume: 'always' } });
  await ann.spawn({ prompt: 'The first job.' });
  let request = await ann.answer(await ann.next(), command("node -e \"fs.writeFileSync('ran.txt', '')\""));
  expect(ann.has('ran.txt')).toBe(true);
  const pids = ann.pids();

  await ann.rig.teams.close();
  request = await ann.answer(request, call('list_teammates'));
  expect(request.results[0].value).toBeUndefined();
  request.reply('Finished while the window was away.');
  await expect.poll(ann.screen).toContain('while the window was away');
  ann.rig = await ann.rig.restart();
  await expect.poll(ann.leadsMail).toEqual(['Finished while the window was away.']);

  await ann.send('A job across a reload.');
  request = await ann.next();
  await expect.poll(() => ann.stateOf('A job across a reload.')).toBe('delivered');
  ann.rig = await ann.rig.restart();
  await ann.shows({ status: 'working' });
  request = await ann.answer(request, call('send_message', { recipient: 'lead', content: 'Reporting.' }));
  request.reply('Done.');
  await ann.shows({ status: 'idle' });
  expect(await ann.leadsMail()).toContain('Reporting.');

  // A rate limit pauses the team, and is not told again after a reload.
  await hitLimit(ann.rig, () => ann.send('Hurry.'));
  ann.rig = await ann.rig.restart();
  await resumeTeam(ann.rig);
  request = await ann.next();
  expect(contents(request).at(-1)).toEqual(GO_ON);
  request.reply('Went on.');
  await ann.shows({ status: 'idle', result: 'Went on.' });
  expect([ann.rig.team.state.pause, ann.pids()]).toEqual([undefined, pids]);

  await ann.rig.teams.close();
  await ann.rig.tmux.kill(PANE);
  await expect.poll(() => isAlive(pids[0])).toBe(false);
  ann.rig = await ann.rig.restart({ settings: { permissions: 'ask' } });
  await ann.send('The second job.');
  request = await ann.next();
  expect(contents(request)).toEqual(['The second job.']);
  expect(request.allMail.filter(({ content }) => content === 'The first job.')).toHaveLength(1);

  request.reply(ann.write('asked.txt'));
  await ann.shows({ status: 'waiting', activity: expect.stringContaining('permission') });
  await ann.rig.ok('interrupt_agent', { target: 'ann' });
  await ann.shows({ status: 'idle' });
  await expect.poll(ann.screen).toMatch(/Rejected|rejected write/);
  expect(ann.has('asked.txt')).toBe(false);

  const waiter = readFileSync(join(ann.rig.storage, ann.rig.team.id, 'agents/1/claude-waiter'), 'utf8');
  process.kill(Number(ann.pids().find(isAlive)), 'SIGKILL');
  await ann.shows({ status: 'failed', error: expect.stringContaining('SIGKILL') });
  await expect.poll(() => isAlive(waiter)).toBe(false);
});

test('says why it cannot work, and cannot write when it is read-only', async () => {
  const ann = await startAnn({
    claude: { loggedIn: false },
    member: { read_only: true },
    settings: { permissions: 'auto' },
  });
  await ann.spawn({ prompt: 'Look around.' });
  await ann.shows({ status: 'failed', error: expect.stringMatching(/not logged in.*claude auth login/) });

  const entry = ann.rig.agents['claude-code'];
  entry.env.ANTHROPIC_AUTH_TOKEN = 'dummy';
  entry.args = ['--allowedTools', 'Bash,Write', '--tools', 'Bash,Write'];
  await ann.spawn({ prompt: 'Try again.' });
  let request = await ann.next();
  expect(request.allMail.map(({ content }) => content)).toContain('Look around.');
  expect(request.tools).toEqual(expect.arrayContaining(['Read', 'Grep', 'Glob', 'send_message']));
  const delegation = call('Agent', { description: 'Write', prompt: 'Write a file.' });
  request = await ann.answer(request, [ann.write('written.txt'), command('touch touched.txt'), delegation]);
  expect(request.results.map(({ output }) => output)).toEqual(Array(3).fill(expect.stringContaining('No such tool')));
  expect(readdirSync(ann.rig.root)).toEqual([]);

  ann.rig.model.script = () => Promise.reject(httpError(500, 'The provider is on fire'));
  request.reply(call('list_teammates'));
  await ann.shows({ status: 'failed', error: expect.stringContaining('The provider is on fire') });
});

test('refuses options that would cut it off, and owns up to thinking levels that it lacks', async () => {
  const driver = claudeCodeDriver(() => ({ command: 'no-such-claude', args: ['--settings=mine.json'], env: {} }), {});
  expect(await driver.check()).toEqual({ ready: false, problem: expect.stringContaining('option --settings.') });
  const applied = (thinking) => driver.admit({ name: 'ann', thinking }).thinkingApplied;
  expect(['off', 'minimal', 'low', 'high'].map(applied)).toEqual([false, false, true, true]);
});

/** It shows mail as soon as Claude Code has queued it. */
function transcriptOf({ team }) {
  const { transcript } = team.state.members.get('ann').notes;
  return existsSync(transcript) ? readFileSync(transcript, 'utf8') : '';
}

test("gets no mail until it has the team's tools, however slowly they load", async () => {
  const ann = await startAnn({});
  const { models } = ann.rig.team.env;
  const { list } = models;
  await ann.spawn({ prompt: 'Go.' });
  await expect.poll(() => ann.rig.tmux.screen(PANE).then(Boolean, () => false)).toBe(true);
  // The gateway asks for the models before it lists the tools.
  models.list = () => setTimeout(9000).then(list);
  expect((await ann.next()).tools).toContain('send_message');
});
