import { describe, expect, test } from 'vitest';
import { raiseBudget } from '../../../src/team/budget';
import { call } from '../../support/script.mjs';
import { annCalls, openGoal, openStage, openTeam } from '../../support/stage.mjs';

const busy = (names) => [...names].map((name) => ({ name, prompt: 'go' }));

describe('the request budget', () => {
  /** Eight members that never finish, with a budget of 21. */
  async function spent() {
    const stage = await openTeam(busy('abcdefgh'), {
      script: () => call('list_agents'),
      settings: { requestBudget: 21 },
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
    const raise = () => stage.team.commit('user', (change) => raiseBudget(change, 21));
    await Promise.all([raise(), raise()]);
    await halted(stage);
    expect(stage.requests).toHaveLength(42);
  });

  test('raising the setting lets the team resume', async () => {
    const stage = await spent();
    stage.settings.requestBudget = 25;
    await stage.resume();
    await halted(stage);
    expect(stage.requests).toHaveLength(25);
  });

  test('a goal that takes just the budget finishes, and the next goal has it again', async () => {
    const stage = await openStage({ script: () => 'Report.', settings: { requestBudget: 1 } });
    for (const text of ['one', 'two']) {
      await stage.goal(text);
      await stage.rest();
    }
    expect(stage.team.state.goals.map(({ report }) => report)).toEqual(['Report.', 'Report.']);
  });

  test('starts again only when the user writes to the lead of a team at rest', async () => {
    const stage = await openGoal();
    const used = () => stage.team.state.budget.requests;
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

  test('a history that no longer fits fails the member, and the request that was not sent is not counted', async () => {
    const stage = await annCalls(['x'.repeat(700_000), call('list_agents')]);
    await stage.rest();
    expect(stage.member('ann')).toMatchObject({ status: 'failed', error: expect.stringContaining('no longer fits') });
    expect(stage.team.state.budget.requests).toBe(1);
  });
});

describe('muster.maxRunning', () => {
  test('bounds the requests in flight, and the others show that they wait for a slot', async () => {
    const stage = await openTeam(busy('abc'), { settings: { maxRunning: 2 } });
    const [first] = await Promise.all([...'ab'].map(stage.asked));
    await stage.shows('c', 'a free slot');
    expect([stage.member('c').status, stage.team.state.budget.requests]).toEqual(['waiting', 2]);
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
