// Turns of an agent that end with its work not done.
import { expect, test } from 'vitest';
import { openOwnHost } from '../../support/agents/own-host.mjs';

async function leadAtWork(options) {
  const stage = await openOwnHost(options);
  await stage.goal('the goal', { host: 'own' });
  const seat = await stage.next('seat');
  seat.ready();
  (await stage.next('delivery')).take();
  return { stage, seat };
}

async function takeMail(stage, words) {
  const { text, take } = await stage.next('delivery');
  expect(text).toContain(words);
  take();
}

test('a lead that ends in silence is asked twice more, and then the team pauses with its goal open', async () => {
  const { stage, seat } = await leadAtWork();
  for (let asked = 0; asked < 2; asked++) {
    seat.idle('');
    await takeMail(stage, 'Your last reply was empty');
  }
  seat.idle(' \n');
  await stage.until(({ pause }) => pause?.detail.includes('lead keeps giving empty replies'));
  expect(stage.team.state.goals[0].report).toBeUndefined();

  await stage.resume();
  await takeMail(stage, 'Your last reply was empty');
  seat.idle('');
  await takeMail(stage, 'Your last reply was empty');
  seat.idle('All done.');
  await stage.until(({ goals }) => goals[0].report === 'All done.');
});

test('a limit that names its reset pauses the team until then, and the report says so', async () => {
  let now = new Date('2026-03-03T12:00').getTime();
  const { stage, seat } = await leadAtWork({ now: () => now });
  seat.limited('You have hit your ChatGPT usage limit. Try again in ~95 min.');
  await stage.until(({ pause }) => pause);
  expect(stage.team.state.pause.resumeAt).toBe(now + 95 * 60_000);
  now += 95 * 60_000;
  await stage.elapse(60_000);
  await takeMail(stage, 'A limit of your provider');
  seat.idle('All done.');
  await stage.until(({ goals }) => goals[0].report);
  expect(stage.team.state.goals[0].report).toMatch(/paused until its reset, on Mar 3, 13:35[^]*resumed by itself/);
});
