// Waiting for a provider, Retry Now, fallback models and reset times.
import { describe, expect, test } from 'vitest';
import { checkSetup } from '../../../src/app/user-actions/doctor';
import { changeModel } from '../../../src/app/user-actions/members';
import { pauseAll, pauseTeam, resumeTeam, retryNow } from '../../../src/app/user-actions/teams';
import { ModelError } from '../../../src/models/port';
import { questionsHere, waitingFor } from '../../../src/presentation/questions';
import { timelineOf } from '../../../src/presentation/view-models/timeline';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { contents, openStage } from '../../support/stage.mjs';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const models = ['one/a', 'two/b', 'three/c'].map((ref) => modelInfo(ref));
const down = new ModelError('unreachable', 'The server had an error.', 0, 500);
const spent = (resetMs) => new ModelError('quota', 'No credit', resetMs, 429);

/** A lead on one/a with a goal. `time.now` is the clock, and begins at noon. */
async function leadHasGoal(settings) {
  const time = { now: new Date(2030, 2, 3, 12).getTime() };
  const stage = await openStage({ models, settings, now: () => time.now });
  await stage.goal('the goal');
  return Object.assign(stage, { time });
}

/** Gives the model that the failed request was for. */
async function fail(stage, error, name = 'lead') {
  const request = await stage.asked(name);
  request.fail(error);
  return request.model;
}

const paused = (stage) => stage.until(({ pause }) => pause);

describe('a wait for the next try', () => {
  test("shows the provider's status and words and the time, and is no thing that needs the user", async () => {
    const stage = await leadHasGoal();
    await fail(stage, down);
    await stage.shows('lead', 'a retry of a failed request');
    expect(questionsHere(stage.team)).toMatchObject([
      {
        description: 'HTTP 500: The server had an error',
        sentence: 'one/a failed (HTTP 500: The server had an error). The next try is at 12:00:02.',
        buttons: [{ command: 'muster.retryNow' }, { command: 'muster.changeModel' }],
      },
    ]);
    expect(waitingFor(stage.team)).toEqual([]);

    stage.time.now += 2000;
    await stage.elapse(2000);
    await stage.asked('lead');
    expect(questionsHere(stage.team)).toEqual([]);
    expect(timelineOf(stage.team.state, stage.time.now).lanes[0].totals.waiting).toBe(2000);
  });

  test.for([
    ['Retry Now', retryNow],
    ['Resume', resumeTeam],
    ['Pause and Resume', (team) => pauseTeam(team).then(() => resumeTeam(team))],
  ])('is ended by %s, which uses up none of the waits', async ([, act]) => {
    const stage = await leadHasGoal();
    for (let tries = 0; tries < 14; tries++) {
      await fail(stage, down);
      await stage.shows('lead', 'a retry of a failed request');
      await act(stage.team);
    }
    await fail(stage, down);
    await stage.elapse(2000);
    await stage.say('lead', 'Done.');
    expect([stage.team.state.goals[0].report, stage.requests.length]).toEqual(['Done.', 16]);
  });

  test('Retry Now leaves a team that the user has paused', async () => {
    const stage = await leadHasGoal();
    await pauseTeam(stage.team);
    expect(await retryNow(stage.team)).toContain('is not waiting for a provider');
    expect(stage.team.state.pause).toEqual({ cause: 'user' });
  });
});

describe('a reset time', () => {
  async function pausedForAnHour() {
    const stage = await leadHasGoal();
    await fail(stage, spent(HOUR));
    await paused(stage);
    return stage;
  }

  test('ends the pause when the clock reaches it, and is in the timeline and the report', async () => {
    const stage = await pausedForAnHour();
    const told =
      'The quota for one/a is spent (HTTP 429: No credit). The team is paused until its reset, on Mar 3, 13:00.';
    expect(questionsHere(stage.team)).toMatchObject([{ title: 'Paused until Mar 3, 13:00', description: told }]);
    await stage.elapse(MINUTE);
    // The machine has slept.
    stage.time.now += HOUR - 5000;
    await stage.elapse(MINUTE);
    expect(stage.team.state.pause).toBeDefined();
    stage.time.now += 5000;
    await stage.elapse(5000);
    await stage.say('lead', 'Done.');

    const notes = timelineOf(stage.team.state, stage.time.now).notes.map(({ text }) => text);
    expect(notes).toEqual([told, expect.stringContaining('resumed by itself')]);
    for (const note of notes) expect(stage.team.state.goals[0].report).toContain(note);
  });

  test('holds over a restart', async () => {
    const first = await pausedForAnHour();
    const stage = await first.restart();
    expect(stage.team.state.pause.resumeAt).toBe(first.time.now + HOUR);
    first.time.now += HOUR;
    await stage.elapse(MINUTE);
    expect((await stage.asked('lead')).model).toBe('one/a');
  });

  test('that has passed while nothing ran resumes the team in a window, but not in a command that only opens it', async () => {
    const first = await pausedForAnHour();
    first.time.now += 2 * HOUR;
    const command = await first.restart({ runner: 'command' });
    await command.teams.reopen(command.team.id);
    await command.ok('list_teammates');
    expect(command.team.state.pause.cause).toBe('model');
    const window = await command.restart({ runner: 'window' });
    expect((await window.asked('lead')).model).toBe('one/a');
  });

  test('does not end a pause that the user has made since', async () => {
    const stage = await pausedForAnHour();
    await pauseAll(stage.muster);
    stage.time.now += 2 * HOUR;
    expect((await stage.restart()).team.state.pause).toEqual({ cause: 'user' });
  });

  test.for([Infinity, 1e20])('of %s ms is not believed', async (ms) => {
    const stage = await leadHasGoal();
    await fail(stage, spent(ms));
    await paused(stage);
    expect((await stage.restart()).team.state.pause).toEqual({
      cause: 'model',
      model: 'one/a',
      detail: expect.stringContaining('Resume when'),
    });
  });
});

describe('muster.fallbackModels', () => {
  test('Check Setup names an entry that matches no model, before it is needed', async () => {
    const { muster } = await openStage({ models, settings: { fallbackModels: ['two/b', 'nonsense'] } });
    expect((await checkSetup(muster)).settings).toEqual(['No model matches "nonsense" in muster.fallbackModels.']);
  });

  const fallbackModels = ['b', 'c'];

  test('a spent quota moves everyone on the model at once, with their histories, and all places say so', async () => {
    const stage = await leadHasGoal({ fallbackModels });
    await stage.say('lead', [
      call('spawn_teammate', { name: 'ann' }),
      call('spawn_teammate', { name: 'cy', model: 'c' }),
    ]);
    const failed = await stage.asked('lead');
    failed.fail(spent());
    expect(await stage.say('lead', 'Done.')).toMatchObject({ model: 'two/b', messages: failed.messages });
    expect(['ann', 'cy'].map((name) => stage.member(name).model)).toEqual(['two/b', 'three/c']);

    const told = 'The quota for one/a is spent (HTTP 429: No credit). Muster moved lead, ann to two/b.';
    expect(contents(stage.inbox('user'))).toContain(told);
    expect(timelineOf(stage.team.state, stage.time.now).notes).toEqual([{ at: stage.time.now, text: told }]);
    expect(stage.team.state.goals[0].report).toContain(told);
    await stage.goal('another');
    await stage.say('lead', 'Done too.');
    expect(stage.team.state.goals[1].report).toBe('Done too.');
  });

  test('an outage moves them after about a minute, and they try their own model after half an hour', async () => {
    const stage = await leadHasGoal({ fallbackModels });
    await stage.keepFailing('lead', down, [2000, 5000, 15_000, 30_000]);
    const request = await stage.asked('lead');
    stage.time.now += 30 * MINUTE;
    request.reply(call('list_agents'));
    expect([request.model, await fail(stage, down)]).toEqual(['two/b', 'one/a']);
    expect((await stage.asked('lead')).model).toBe('two/b');
  });

  test('they go back at the reset time, also after a restart', async () => {
    const first = await leadHasGoal({ fallbackModels, resume: 'always' });
    await fail(first, spent(2 * HOUR));
    await first.asked('lead');
    first.time.now += HOUR;
    const stage = await first.restart();
    const request = await stage.asked('lead');
    first.time.now += HOUR;
    request.reply(call('list_agents'));
    expect([request.model, (await stage.asked('lead')).model]).toEqual(['two/b', 'one/a']);
  });

  test('when all are out the team pauses until the first reset, and Resume starts from the top', async () => {
    const stage = await leadHasGoal({ fallbackModels: ['a', 'b', 'nonsense', 'c'] });
    const tried = [];
    for (const error of [spent(HOUR), new ModelError('refused', 'bad key'), spent(2 * HOUR)])
      tried.push(await fail(stage, error));
    await paused(stage);
    expect(tried).toEqual(['one/a', 'two/b', 'three/c']);
    expect(stage.team.state.pause).toMatchObject({
      resumeAt: stage.time.now + HOUR,
      detail: expect.stringMatching(/three\/c is spent.*one\/a's reset.*No model matches "nonsense"/),
    });
    await resumeTeam(stage.team);
    expect((await stage.asked('lead')).model).toBe('one/a');
  });

  test.for(['consent', 'refused', 'missing'])(
    "nothing takes the place of a member's own model for %s",
    async (kind) => {
      const stage = await leadHasGoal({ fallbackModels });
      await fail(stage, new ModelError(kind, 'no'));
      await paused(stage);
      expect(stage.member('lead').model).toBe('one/a');
    },
  );

  test('a model that the user chooses meanwhile is kept', async () => {
    const stage = await leadHasGoal({ fallbackModels });
    await fail(stage, spent());
    const request = await stage.asked('lead');
    await changeModel(stage.team, ['lead'], 'c');
    stage.time.now += HOUR;
    request.reply(call('list_agents'));
    expect((await stage.asked('lead')).model).toBe('three/c');
  });
});

describe('with muster.defaultModel set', () => {
  test('Change Model holds for later goals and over a restart, until the setting changes', async () => {
    const first = await leadHasGoal({ defaultModel: 'a' });
    await first.say('lead', 'Done.');
    await changeModel(first.team, ['lead'], 'b');
    const stage = await first.restart();
    await stage.goal('second', { model: 'one/a' });
    await stage.say('lead', call('spawn_teammate', { name: 'ann' }));
    expect([(await stage.say('lead', 'Done.')).model, stage.member('ann').model]).toEqual(['two/b', 'one/a']);
    for (const [setting, ref] of Object.entries({ c: 'three/c', a: 'one/a' })) {
      stage.settings.defaultModel = setting;
      await stage.goal('next');
      expect((await stage.say('lead', 'Done.')).model).toBe(ref);
    }
  });

  test('new teammates do not start on a model that everyone has left because it fails', async () => {
    const stage = await leadHasGoal({ defaultModel: 'a' });
    await fail(stage, spent());
    await paused(stage);
    await changeModel(stage.team, ['lead'], 'b');
    await stage.say('lead', call('team_create', { team_name: 'crew', members: [{ name: 'ann' }] }));
    await stage.asked('lead');
    expect(stage.member('ann').model).toBe('two/b');
  });
});
