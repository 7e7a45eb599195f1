import { describe, expect, test } from 'vitest';
import { budgetParts, spendText } from '../../../src/presentation/spending';
import { ModelError } from '../../../src/models/port';
import { raiseBudget, reconsiderPause } from '../../../src/team/budget';
import { call, usage } from '../../support/script.mjs';
import { openGoal, openStage, openTeam } from '../../support/stage.mjs';

const busy = (names) => [...names].map((name) => ({ name, prompt: 'go' }));

describe('the request budget', () => {
  /** Eight members that never finish, with a budget of 21. */
  async function spent() {
    const stage = await openTeam(busy('abcdefgh'), {
      script: () => call('list_agents'),
      settings: { budget: { requests: 21 } },
    });
    await halted(stage);
    return stage;
  }
  async function halted(stage) {
    await stage.until(({ pause }) => pause);
    await Promise.all([...'abcdefgh'].map((name) => stage.shows(name, 'budget')));
  }

  test('is exact when many members ask at once, and holds over a restart', async () => {
    const stage = await spent();
    expect(stage.requests).toHaveLength(21);
    const restarted = await stage.restart();
    expect(restarted.needs()).toEqual([{ kind: 'paused', pause: { cause: 'budget' } }]);
    await expect(restarted.resume()).rejects.toMatchObject({ code: 'LIMIT', message: expect.stringContaining('21') });
  });

  test('raising it grants one more allowance, even when asked twice', async () => {
    const stage = await spent();
    const raise = () => stage.team.commit('user', (change) => raiseBudget(change, { requests: 21 }));
    await Promise.all([raise(), raise()]);
    await halted(stage);
    expect(stage.requests).toHaveLength(42);
  });

  test('raising the setting lets the team resume', async () => {
    const stage = await spent();
    stage.settings.budget = { requests: 25 };
    await stage.resume();
    await halted(stage);
    expect(stage.requests).toHaveLength(25);
  });

  test("raising it in the workspace's settings asks for agreement, and resumes only if that is given", async () => {
    const stage = await spent();
    async function settingsBecome(changed) {
      Object.assign(stage.settings, changed);
      await stage.team.commit('user', (change) => reconsiderPause(change, stage.settings));
    }
    const unanswered = [{ key: 'budget.requests', value: 25 }];
    await settingsBecome({ unanswered });
    expect(stage.needs()).toEqual([{ kind: 'paused', pause: { cause: 'settings' } }]);
    await settingsBecome({ unanswered: [] });
    await halted(stage);
    expect(stage.requests).toHaveLength(21);

    await settingsBecome({ unanswered });
    await settingsBecome({ unanswered: [], budget: { requests: 25 } });
    await halted(stage);
    expect(stage.requests).toHaveLength(25);
  });

  test('a goal that takes just the budget finishes, and the next goal has it again', async () => {
    const stage = await openStage({ script: () => 'Report.', settings: { budget: { requests: 1 } } });
    for (const text of ['one', 'two']) {
      await stage.goal(text);
      await stage.rest();
    }
    expect(stage.team.state.goals.map(({ report }) => report)).toEqual(['Report.', 'Report.']);
  });

  test('starts again only when the user writes to the lead of a team at rest', async () => {
    const stage = await openGoal();
    const used = () => stage.team.state.budget.used.requests;
    await stage.send('user', 'lead', 'also this');
    await stage.answer(stage.planning, 'One.');
    await stage.say('lead', 'Two.');
    await stage.send('user', 'ann', 'hello');
    await stage.say('ann', '');
    await stage.asked('ann');
    await stage.stop('ann');
    expect(used()).toBe(4);
    await stage.send('user', 'lead', 'next');
    await stage.asked('lead');
    expect(used()).toBe(1);
  });

  test('recursive spawning meets it: all pause, nothing is lost, and raising it resumes', async () => {
    const delegate = call('subagent', { description: 'dig', prompt: 'dig', run_in_background: false });
    const script = ({ member, step }) => (step === 0 && member.split('.').length < 4 ? [delegate, delegate] : member);
    const stage = await openStage({ script, settings: { budget: { requests: 15 } } });
    await stage.goal('dig');
    await stage.until(({ pause }) => pause);
    expect(stage.requests).toHaveLength(15);
    await stage.team.commit('user', (change) => raiseBudget(change, stage.settings.budget));
    await stage.rest();
    const { jobs, goals, members } = stage.team.state;
    expect([...jobs.values()].map(({ status }) => status)).toEqual(Array(14).fill('completed'));
    expect([goals[0].report, stage.requests.length, members.get('lead').spend.requests]).toEqual(['lead', 22, 22]);
  });

  test('warns the user once at 80%, and again as a raised limit comes near', async () => {
    const stage = await spent();
    await stage.team.commit('user', (change) => raiseBudget(change, stage.settings.budget));
    await halted(stage);
    expect(stage.inbox('user').map(({ content }) => /\d+ of \d+ requests/.exec(content)[0])).toEqual([
      '17 of 21 requests',
      '34 of 42 requests',
    ]);
  });
});

describe('tokens and cost', () => {
  const prices = { 'test/scripted': { input: 10, output: 100, request: 0.5 } };
  const annSpend = (stage) => stage.team.state.members.get('ann').spend;

  test("are counted for the goal, the member and its task, with its subagents', and hold over a restart", async () => {
    const stage = await openTeam(['ann', 'bob'], { settings: { prices } });
    await stage.add({ owner: 'ann' });
    await stage.say('ann', [call('subagent_fork', { description: 'dig', prompt: 'dig' }), usage(90_000, 1000)]);
    await stage.send('lead', 'bob', 'hi');
    await stage.say('bob', ['Hello.', usage(10_000, 0)]);
    const digging = await stage.asked('ann.1');
    await stage.pause();
    await stage.answer(digging, ['Dug.', usage(40_000, 1000)]);

    const later = await stage.restart();
    const { budget, tasks } = later.team.state;
    expect(spendText(annSpend(later))).toBe('2 requests · 132,000 tokens · about $2.50');
    expect(tasks.get('task-1').spend).toEqual(annSpend(later));
    expect(spendText(budget.used)).toBe('3 requests · 142,000 tokens · about $3.10');
  });

  test('that no provider reported are labelled as estimates, and a model with no price is named as uncounted', async () => {
    const stage = await openTeam(busy('a'), { settings: { budget: { requests: 9, cost: 5 } } });
    const { messages } = await stage.say('a', 'Done.');
    expect(stage.team.state.budget.used.tokens).toBeGreaterThan(messages[0].text.length / 4);
    expect(budgetParts(stage.team)).toEqual([
      '1 of 9 requests',
      expect.stringMatching(/^about [\d,]+ tokens$/),
      'about $0.00 of $5.00',
      '1 request with no price',
    ]);
  });

  test('a request that is turned away counts as one, and takes no tokens', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { settings: { prices } });
    (await stage.asked('ann')).fail(new ModelError('quota', 'no'));
    await stage.until(({ pause }) => pause);
    expect(annSpend(stage)).toMatchObject({ requests: 1, tokens: 0, cost: 0, estimated: 0 });
  });

  test('a request that stalls before its first word was not turned away, and its input counts', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { settings: { prices } });
    await stage.asked('ann');
    await stage.elapse(300_000);
    await stage.shows('ann', 'a retry of a stalled request');
    expect([annSpend(stage).tokens > 1000, annSpend(stage).cost > 0.5]).toEqual([true, true]);
  });

  test.for([
    ['tokens', 250_000, '303,000 of 250,000 tokens'],
    ['cost', 4, 'about $4.80 of $4.00'],
  ])('a limit on %s pauses the team, and raising it grants as much again', async ([measure, limit, standing]) => {
    const script = () => [call('list_agents'), usage(100_000, 1000)];
    const stage = await openTeam(busy('a'), { script, settings: { prices, budget: { [measure]: limit } } });
    await stage.shows('a', 'budget');
    expect(stage.requests).toHaveLength(3);
    await expect(stage.resume()).rejects.toMatchObject({ code: 'LIMIT', message: expect.stringContaining(standing) });
    await stage.team.commit('user', (change) => raiseBudget(change, stage.settings.budget));
    await stage.until(({ pause }) => pause);
    expect(stage.requests).toHaveLength(6);
  });
});

test('eight idle members make no request and run no timer', async () => {
  const timers = [];
  const sleep = (ms, signal) => new Promise(() => timers.push(signal));
  const stage = await openTeam(busy('abcdefgh'), { script: () => 'Done.', sleep });
  await stage.rest();
  expect([stage.requests.length, timers.filter((signal) => !signal.aborted)]).toEqual([8, []]);
});

test("nobody makes a request while the repository's settings wait for an answer", async () => {
  const stage = await openTeam(busy('a'), { settings: { unanswered: [{ key: 'check', value: 'make' }] } });
  await stage.until(({ pause }) => pause?.cause === 'settings');
  expect(stage.requests).toEqual([]);
  stage.settings.unanswered = [];
  await stage.resume();
  await stage.asked('a');
});

describe('muster.maxRunning', () => {
  test('bounds the requests in flight, and the others show that they wait for a slot', async () => {
    const stage = await openTeam(busy('abc'), { settings: { maxRunning: 2 } });
    const [first] = await Promise.all([...'ab'].map(stage.asked));
    await stage.shows('c', 'a free slot');
    expect([stage.member('c').status, stage.team.state.budget.used.requests]).toEqual(['waiting', 2]);
    await stage.answer(first, 'Done.');
    await stage.asked('c');
  });

  test.for([
    ['wait_agent', {}],
    ['run_command', { command: 'echo asks first' }],
  ])('a member that waits in %s holds no slot', async ([name, input]) => {
    const stage = await openTeam(busy('ab'), { settings: { maxRunning: 1 } });
    await stage.say('a', call(name, input));
    await stage.asked('b');
  });

  test('an interrupted request frees its slot, though its stream never ends', async () => {
    const stage = await openTeam(busy('ab'), { settings: { maxRunning: 1 } });
    await stage.asked('a');
    await stage.ok('interrupt_agent', { target: 'a' });
    await stage.asked('b');
  });
});
