// A whole team on each provider's stand-in.
import { describe, expect, test } from 'vitest';
import { ReplyStream } from '../../../src/hosts/model-session/reply';
import { callsTools } from '../../../src/models/endpoints/trial';
import { KEY, PROVIDERS, startProvider, USAGE } from '../../support/providers/index.mjs';
import { portTo, runWholeTeam, signalled, TRAITS } from '../../support/providers/whole-team.mjs';
import { call } from '../../support/script.mjs';

const NAMES = Object.keys(PROVIDERS);
const { signal } = new AbortController();
const ASK = { messages: [{ role: 'user', text: 'Hello.' }], tools: [] };

describe.each(NAMES)('on %s', (name) => {
  const { asks, attachesOnlyIds, serves } = PROVIDERS[name];

  test('a team makes parallel calls, thinks, compacts, restarts, and changes its model in mid-task', async () => {
    const elsewhere = NAMES.at(NAMES.indexOf(name) - 1);
    const { rig, here, there, thinking } = await runWholeTeam(
      (script) => startProvider(name, script),
      (script) => startProvider(elsewhere, script),
    );

    const unforeseen = (server, wording) => server.refusals.filter((refusal) => !wording?.test(refusal));
    expect([...unforeseen(here, asks), ...unforeseen(there, PROVIDERS[elsewhere].asks)]).toEqual([]);
    expect(here.refusals.length > 0, 'the refusal that it must learn from has come').toBe(Boolean(asks));
    // Once for each model in each process.
    expect(here.refusals.length).toBeLessThanOrEqual(3);
    expect(thinking).toEqual(new Set(['high']));
    const { spend } = rig.team.state.members.get('bob');
    expect(spend).toMatchObject({ tokens: spend.requests * (USAGE.input + USAGE.output), estimated: 0 });

    const replies = [here, there].flatMap((server) => server.replies.map((reply) => ({ ...reply, server })));
    const sentWith = ({ request }) => JSON.stringify(request.body);
    const isSameModel = (a, b) => a.server === b.server && a.model === b.model;
    expect(new Set(replies.map(({ server, model }) => server.url + model)).size).toBe(3);
    for (const reply of replies) {
      const told = replies.filter((later) => sentWith(later).includes(reply.mark));
      expect(told.filter((later) => !isSameModel(reply, later))).toEqual([]);
    }
    // The replies from before the restart and the changes of model are still sent back whole at the end.
    const own = here.replies.filter(({ model, calls }) => model === here.models[0] && calls[0]?.name === 'list_files');
    const last = sentWith(here.replies.find(({ calls }) => calls[0]?.input.path === 'ann.txt'));
    expect(own).toHaveLength(4);
    expect(sentWith(own[0]), 'a reply from before the compaction is kept').toContain('Reading.');
    for (const { mark, calls } of own) {
      for (const { id } of calls) expect(last).toContain(`"${id}"`);
      if (!attachesOnlyIds) expect(last).toMatch(new RegExp(`["' ]${mark}[". ]`));
    }
  });

  test('the trial sends a result back, and a wrong key is refused in its words', async () => {
    const server = await startProvider(name, ({ messages }) =>
      messages.at(-1).results ? 'done' : call('report_ready', { ready: true }),
    );
    const model = { ...TRAITS, thinkingLevels: undefined, id: server.models[0] };
    expect(await callsTools({ ...server, key: KEY }, model, signal)).toBe(true);
    expect(server.replies.map(({ text }) => text)).toEqual(['', 'done']);
    const [message, status] = serves[0].badKey('sk-of-another');
    const refused = { kind: 'refused', status, message };
    await expect(callsTools({ ...server, key: 'sk-of-another' }, model, signal)).rejects.toMatchObject(refused);
  });

  test('a reply that ends at its length limit is marked as cut', async () => {
    const server = await startProvider(name, () => ['Half a', { kind: 'cut' }]);
    const reply = await replyFrom(server, () => new Promise(() => undefined));
    expect(reply).toMatchObject({ text: 'Half a', isCut: true, usage: USAGE });
  });
});

async function replyFrom(server, sleep) {
  const reply = new ReplyStream({ settings: () => ({ stallTimeoutMs: 1000 }), sleep }, () => undefined);
  await reply.read(await portTo({ server }).open(`server/${server.models[0]}`, signal), ASK, signal);
  return reply;
}

test.each(['OpenAI', 'Anthropic', 'OpenRouter', 'DeepSeek'])(
  'a keep-alive of %s restarts the stall timer',
  async (name) => {
    const timers = [];
    let started = signalled();
    function sleep(_ms, cancel) {
      timers.push(cancel);
      started.fire();
      return new Promise(() => undefined);
    }
    const wereEnded = [];
    const server = await startProvider(name, async ({ keepAlive }) => {
      for (let n = 0; n < 5; n++) {
        const timer = timers.at(-1);
        started = signalled();
        keepAlive();
        await started.fired;
        wereEnded.push(timer.aborted);
      }
      return 'At last.';
    });
    expect(await replyFrom(server, sleep)).toMatchObject({ text: 'At last.' });
    expect(wereEnded).toEqual([true, true, true, true, true]);
    expect(timers.every(({ aborted }) => aborted)).toBe(true);
  },
);
