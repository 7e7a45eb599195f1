// Each real agent's usage reaches the budget, a spent budget stops it within a turn, and no proxy comes between.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { pause, raiseBudget } from '../../src/team/budget';
import { stopMember } from '../../src/team/members/roster';
import { copilot, gemini, opencode } from '../support/agents/acp.mjs';
import { setUp as claudeCode } from '../support/agents/claude-code.mjs';
import { setUp as codex } from '../support/agents/codex.mjs';
import { setUp as pi } from '../support/agents/pi.mjs';
import { resumeTeam } from '../support/agents/rate-limit.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { USAGE } from '../support/agents/usage.mjs';
import { call } from '../support/script.mjs';

/** `isHeld`: it waits, and is not interrupted. `isExact`: it gives its provider's own figures. */
const AGENTS = {
  pi: { setUp: pi, model: 'scripted/first', isHeld: true, isExact: true },
  'claude-code': { setUp: claudeCode, model: 'claude-sonnet-4-5', isHeld: true, isExact: true },
  codex: { setUp: codex, model: 'scripted', isExact: true },
  gemini: {
    setUp: gemini.setUp,
    model: 'gemini-2.5-flash',
    isHeld: true,
    isExact: true,
    step: (count) => call('run_shell_command', { command: `touch ${count}`, description: 'Counts' }),
  },
  copilot: { setUp: copilot.setUp, model: 'claude-opus-4.6', isExact: true },
  opencode: { setUp: opencode.setUp, model: 'scripted/first' },
};

const PRICE = { input: 10, cacheRead: 1, output: 100 };
const TOKENS = USAGE.input + USAGE.output;
const costWith = (cached) =>
  ((USAGE.input - cached) * PRICE.input + cached * PRICE.cacheRead + USAGE.output * PRICE.output) / 1e6;

/** A proxy that refuses everything, as a company's must for this machine's loopback. `asked` lists the addresses. */
async function startProxy() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(502).end();
  }).on('connect', (request, socket) => {
    asked.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { asked, env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: 'intranet.example' } };
}

describe.each(Object.entries(AGENTS))(
  '%s',
  (
    host,
    { setUp, model, isHeld, isExact, step = (count) => call(count % 2 ? 'list_teammates' : 'team_task_list') },
  ) => {
    test('is metered, stops when the budget is spent and goes on when it is raised, behind a proxy', async () => {
      const proxy = await startProxy();
      const behindProxy = (given) => {
        const entry = setUp(given);
        return { ...entry, env: { ...entry.env, ...proxy.env } };
      };
      // Without the pause, the turn would never end. One that is interrupted gets no answer to its fourth request.
      let mayFinish = false;
      const script = () => {
        const { length } = rig.model.requests;
        if (mayFinish) return 'All done.';
        if (length === 1) return call('list_teammates');
        return length <= 3 || isHeld ? step(length) : new Promise(() => {});
      };
      const settings = { permissions: 'auto', budget: { requests: 3 }, prices: { [`${host}/${model}`]: PRICE } };
      const rig = await startAgentRig({ agents: { [host]: behindProxy }, script, settings });
      await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host, model, prompt: 'Go.' }] });

      await rig.until(({ pause, working }) => pause || working.size === 0);
      expect(rig.view('ann').error).toBeUndefined();
      await expect.poll(() => rig.view('ann')).toMatchObject({ status: 'waiting', activity: 'budget' });
      const { used } = rig.team.state.budget;
      // Copilot tells of a request before it is made, and so also of the one that the interrupt cuts short.
      const counted = used.requests;
      expect(host === 'copilot' ? [3, 4] : [3]).toContain(counted);
      expect(rig.model.requests[1].results[0].output).toContain('"name":"ann"');
      // The older Gemini CLI tells of no cache and of no request, so each is counted only once its tools have run.
      const saysLess = host === 'gemini' && inject('agents').releases === 'oldest';
      const answered = saysLess ? 4 : 3;
      if (isHeld) expect(rig.model.requests).toHaveLength(answered);

      mayFinish = true;
      await rig.team.commit('user', (change) => raiseBudget(change, settings.budget));
      await rig.rest();
      const { messages } = await rig.ok('read_inbox');
      expect(messages.map(({ content }) => content)).toContainEqual(expect.stringContaining('All done.'));
      const told = rig.model.requests.at(-1).allMail.map(({ content }) => content);
      expect(told).toEqual(isHeld ? ['Go.'] : ['Go.', expect.stringContaining('the team was paused')]);

      expect(used).toMatchObject({ requests: Math.max(counted, answered) + 1, unmetered: 0, unpriced: 0 });
      if (isExact) {
        expect(used.tokens).toBe((answered + 1) * TOKENS);
        expect(used.cost).toBeCloseTo((answered + 1) * costWith(saysLess ? 0 : USAGE.cached), 6);
      } else {
        expect(used.estimated).toBe(4);
        expect(used.tokens).toBeGreaterThan(2 * TOKENS);
        expect(used.cost).toBeGreaterThan(0);
      }
      expect(proxy.asked.filter((address) => /127\.0\.0\.1|localhost/.test(address))).toEqual([]);
      await rig.ok('team_shutdown');
    });
  },
);

describe.each(['pi', 'claude-code', 'codex'])('%s', (host) => {
  test('is charged once for what it used before a reload, and for what it used after', async () => {
    const { setUp, model } = AGENTS[host];
    const script = ({ results }) => (results.length > 0 ? 'Done.' : call('list_teammates'));
    let rig = await startAgentRig({ agents: { [host]: setUp }, script, settings: { resume: 'always' } });
    await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host, model, prompt: 'Go.' }] });
    await rig.rest();
    rig = await rig.restart();
    await rig.ok('send_message', { recipient: 'ann', content: 'Again.' });
    await rig.rest();

    const requests = rig.model.requests.length;
    expect(requests).toBeGreaterThan(2);
    // Only Claude Code's model is in the price list.
    const unpriced = host === 'claude-code' ? 0 : requests;
    const { used } = rig.team.state.budget;
    expect(used).toMatchObject({ requests, tokens: requests * TOKENS, estimated: 0, unmetered: 0, unpriced });
    expect(used.cost > 0).toBe(unpriced === 0);
    await rig.ok('team_shutdown');
  });
});

test("Claude Code's default model has a cost, though it may be newer than the price list, and a resumed session's past has none", async () => {
  const script = ({ results }) => (results.length > 0 ? 'Done.' : call('list_teammates'));
  const rig = await startAgentRig({ agents: { 'claude-code': claudeCode }, script });
  // The oldest release loads no code from plugins, and so has only the list.
  const model = inject('agents').releases === 'oldest' ? AGENTS['claude-code'].model : undefined;
  const ann = { name: 'ann', host: 'claude-code', model, prompt: 'Go.' };
  await rig.ok('team_create', { team_name: 'crew', members: [ann] });
  await rig.rest();
  const { used } = rig.team.state.budget;
  const perRequest = used.cost / used.requests;
  expect(used).toMatchObject({ requests: 2, unpriced: 0 });
  expect(perRequest).toBeGreaterThan(0);

  await rig.team.commit('user', (change) => stopMember(change, change.state.members.get('ann')));
  await expect.poll(rig.tmux.titles).toEqual([]);
  await rig.ok('spawn_teammate', ann);
  await rig.rest();
  expect(rig.model.requests.at(-1).step).toBeGreaterThan(1);
  expect(used).toMatchObject({ requests: rig.model.requests.length, unpriced: 0 });
  expect(used.cost).toBeCloseTo(used.requests * perRequest, 6);
  await rig.ok('team_shutdown');
});

test.for(['pi', 'claude-code'])('%s waits out a pause, also across a reload', async (host) => {
  const { setUp, model } = AGENTS[host];
  async function script({ results }) {
    if (results.length > 0) return 'Done.';
    await rig.team.commit('user', (change) => pause(change, { cause: 'user' }));
    return call('list_teammates');
  }
  let rig = await startAgentRig({ agents: { [host]: setUp }, script });
  await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host, model, prompt: 'Go.' }] });
  const isHeld = () => expect.poll(() => rig.view('ann')).toMatchObject({ status: 'waiting', activity: 'resume' });
  await isHeld();
  await expect.poll(() => rig.tmux.screen('crew: ann')).toMatch(/Paused by Muster|Muster has paused/);
  rig = await rig.restart();
  await isHeld();
  expect(rig.model.requests).toHaveLength(1);

  await resumeTeam(rig);
  await rig.rest();
  expect(rig.view('ann').result).toBe('Done.');
  await rig.ok('team_shutdown');
});
