import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copilot } from '../../../src/hosts/acp/copilot';
import { SessionUsage } from '../../../src/hosts/acp/usage';
import { withDirectLoopback } from '../../../src/hosts/agent/no-proxy';
import { RunningTotals } from '../../../src/hosts/agent/running-totals';
import { answerStep, tellOfStep } from '../../../src/hosts/agent/step-hook';
import { costOfUsage } from '../../../src/hosts/agent/usage-cost';
import { TranscriptUsage } from '../../../src/hosts/claude-code/transcript-usage';
import { pause, resume } from '../../../src/team/budget';
import { openOwnHost } from '../../support/agents/own-host.mjs';
import { scratchFolder } from '../../support/rig.mjs';

/** ann, on a host that reports its usage, is in a turn. */
async function working(options) {
  const stage = await openOwnHost({ ...options, isMetered: true });
  const seat = await stage.seat('ann', { prompt: 'Go.' });
  seat.ready();
  (await stage.next('delivery')).take();
  await stage.until(() => stage.inbox('ann')[0].state === 'delivered');
  return { stage, seat, used: stage.team.state.budget.used };
}

const pauseTeam = ({ team }) => team.commit('user', (change) => pause(change, { cause: 'user' }));
const resumeTeam = ({ team }) => team.commit('user', (change) => resume(change, {}));
const total = (requests, input) => ({ requests, input, output: 0, cacheRead: 0, cacheWrite: 0 });

test('a turn counts as its requests, or as one that is not metered if the agent reports none', async () => {
  const { stage, seat, used } = await working();
  await seat.used([{ requests: 2, input: 100, output: 10, cost: 0.5 }]);
  seat.idle('Done.');
  await stage.rest();
  expect(used).toEqual({ requests: 2, tokens: 110, cost: 0.5, estimated: 0, unpriced: 0, unmetered: 0 });

  seat.working();
  seat.idle('Done again.');
  await stage.until(() => used.requests > 2);
  expect(used).toMatchObject({ requests: 3, unmetered: 1 });
});

test.for([
  ["the user's price, by host", { model: 'own', cost: 9 }, 2],
  ["the user's price, by model", { model: 'maker/model', cost: 9 }, 3],
  ["the agent's own figure", { model: 'gpt-4o', cost: 9 }, 9],
  ['the list price', { model: 'gpt-4o' }, 2.5],
  ['nothing if the agent knows no price', { model: 'gpt-4o', cost: 0 }, undefined],
  ['nothing for an unknown model', { model: 'no-such-model' }, undefined],
])('an agent is charged %s', async ([, usage, cost]) => {
  const prices = { 'host/own': { input: 1, request: 0.5 }, 'maker/model': { input: 3 } };
  expect(await costOfUsage({ requests: 2, input: 1e6, output: 0, ...usage }, 'host', prices)).toBe(cost);
});

test('the warning of a missing price gives the name that muster.prices needs', async () => {
  const { stage, seat } = await working({ settings: { budget: { cost: 1 } } });
  const usage = { requests: 1, input: 1e6, output: 0, model: 'newer-than-the-list' };
  await seat.used([usage]);
  const [, name] = /no price for (\S+)\. /.exec(stage.inbox('user').at(-1).content);
  const { host } = stage.team.state.members.get('ann').profile;
  expect(await costOfUsage(usage, host, { [name]: { input: 3 } })).toBe(3);
});

test('a running total is charged once, though it comes twice, late, or again after a reload', async () => {
  const { stage, seat, used } = await working();
  const totals = new RunningTotals(seat);
  for (const reported of [total(2, 20), total(2, 20), total(1, 10)]) await totals.report({ one: reported });
  const { notes } = stage.team.state.members.get('ann');
  await new RunningTotals({ ...seat, isRunning: true, notes }).report({ one: total(5, 50), two: total(1, 1) });
  expect(used).toMatchObject({ requests: 6, tokens: 51 });
});

test('one cost for all totals is charged once, also across a reload', async () => {
  const { stage, seat, used } = await working();
  await new RunningTotals(seat).report({ one: total(1, 10), two: total(1, 30) }, 2);
  const totals = new RunningTotals({ ...seat, isRunning: true, notes: stage.team.state.members.get('ann').notes });
  await totals.report({ one: total(1, 10) }, 2.5);
  await totals.report({ one: total(2, 20) }, 3);
  expect(used).toMatchObject({ requests: 3, tokens: 50, cost: 3, unpriced: 0 });
});

test('an agent that asks before its next step waits out a pause, and shows so', async () => {
  const { stage, seat } = await working();
  seat.onHook((_, { needsLeave }, hungUp) => answerStep(seat, needsLeave, hungUp));
  seat.working('reading');
  await pauseTeam(stage);
  let isHeld = true;
  const step = tellOfStep(seat.gateway, { needsLeave: true }).then(() => (isHeld = false));
  await stage.shows('ann', 'resume');
  await tellOfStep(seat.gateway, { needsLeave: false });
  expect(isHeld).toBe(true);
  await resumeTeam(stage);
  await step;
});

test('an agent that cannot wait is interrupted once the cost limit is reached, and keeps its turn', async () => {
  const { stage, seat } = await working({ settings: { budget: { cost: 1 } } });
  const step = async () => {
    await seat.used([{ requests: 1, input: 1, output: 1, cost: 0.6 }]);
    seat.stepEnded();
  };
  await step();
  await stage.ok('list_teammates');
  expect(stage.happened.interrupt).toEqual([]);
  await step();
  (await stage.next('interrupt')).finish();
  await stage.shows('ann', 'budget');
  expect(stage.inbox('ann').at(-1)).toMatchObject({ content: expect.stringContaining('Go on'), state: 'queued' });
  expect(stage.inbox('ann').at(-1).content).toContain('You get this once it has resumed.');
  expect(stage.inbox('lead')).toEqual([]);
});

test("an ACP session's cost is charged as it grows, if it is in dollars, and not its past", async () => {
  const { seat, used } = await working();
  const usage = new SessionUsage(seat, {}, { isLoaded: true });
  for (const [amount, currency] of [
    [5, 'USD'],
    [5.25, 'USD'],
    [70, 'credits'],
  ]) {
    usage.update({ used: 100, size: 1000, cost: { amount, currency } });
    usage.endStep();
  }
  await usage.endTurn({});
  expect(used).toMatchObject({ requests: 3, tokens: 300, estimated: 3, cost: 0.25 });
});

test("an ACP agent's figures for its session replace the estimates, also those of a turn that had none", async () => {
  const { seat, used } = await working();
  const usage = new SessionUsage(seat, copilot, { isLoaded: false });
  const turn = (inputTokens) => {
    usage.update({ used: 900 });
    return usage.endTurn(inputTokens && { usage: { inputTokens } });
  };
  await turn(100);
  await turn();
  expect(used).toMatchObject({ requests: 2, tokens: 1000 });
  await turn(300);
  expect(used).toMatchObject({ requests: 3, tokens: 300, unpriced: 3 });
});

test("Claude Code's replies count once each, with its subagents', and not those from before its launch", async () => {
  const folder = scratchFolder();
  const entry = (id, output_tokens, { at = 2000, model = 'sonnet' } = {}) =>
    `${JSON.stringify({
      type: 'assistant',
      timestamp: new Date(at),
      message: { id, model, usage: { input_tokens: 1, cache_creation_input_tokens: 2, output_tokens } },
    })}\n`;
  const transcript = join(folder, 'one.jsonl');
  const usage = new TranscriptUsage(1000);
  const last = entry('a', 7);
  appendFileSync(transcript, entry('old', 9, { at: 0 }) + entry('e', 0, { model: '<synthetic>' }) + entry('a', 1));
  appendFileSync(transcript, last.slice(0, 20));
  expect(await usage.read(transcript)).toBe(true);
  appendFileSync(transcript, last.slice(20));
  expect(await usage.read(transcript)).toBe(false);
  mkdirSync(join(folder, 'one/subagents'), { recursive: true });
  appendFileSync(join(folder, 'one/subagents/agent-1.jsonl'), entry('b', 10));
  await usage.read(transcript);
  expect(Object.values(usage.totals)).toEqual([
    { model: 'sonnet', requests: 2, input: 6, output: 17, cacheRead: 0, cacheWrite: 4 },
  ]);
});

test.for([
  [{}, undefined],
  [{ https_proxy: 'http://proxy' }, '127.0.0.1,localhost'],
  [{ HTTP_PROXY: 'http://proxy', NO_PROXY: 'a, localhost', no_proxy: 'b' }, 'a,localhost,b,127.0.0.1'],
  [{ ALL_PROXY: 'socks5://proxy', NO_PROXY: '*' }, '*'],
])("with %o, an agent's exceptions from the proxy are %s", ([env, exceptions]) => {
  expect(withDirectLoopback(env)).toEqual({ ...env, NO_PROXY: exceptions, no_proxy: exceptions });
});
