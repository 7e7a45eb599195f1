// What the user reads about a team, beside its mail.
import { expect, test } from 'vitest';
import { QuestionNotifier } from '../../../src/presentation/notifications';
import { waitingFor } from '../../../src/presentation/questions';
import { teamRow } from '../../../src/presentation/tree/team-row';
import { startRig } from '../../support/rig.mjs';
import { openTeam } from '../../support/stage.mjs';

test.for([true, false])(
  'a pause for a bad setting is announced only if the tree is hidden: in view %s',
  async (inTree) => {
    const rig = await startRig({ settings: { invalidLimits: [{ key: 'budget.cost', text: 'It must be a number.' }] } });
    const team = await rig.goal('Go.');
    await rig.until(({ pause }) => pause);
    const [notification] = new QuestionNotifier().next(team, waitingFor(team), { isFollowed: false, inTree }).values();
    expect(notification?.text).toEqual(inTree ? undefined : expect.stringContaining('It must be a number.'));
  },
);

test('a notification stands for as long as something on its topic waits', async () => {
  const stage = await openTeam();
  const notifier = new QuestionNotifier();
  const standing = () => [...notifier.next(stage.team, waitingFor(stage.team), {}).values()].map(({ text }) => text);
  for (const name of ['ann', 'bob']) await stage.send(name, 'user', 'Tabs?');
  await stage.team.commit('muster', ({ emit }) => emit({ type: 'team-paused', pause: { cause: 'restart' } }));
  expect(standing()).toEqual([expect.stringContaining('unfinished work'), 'ann asks: Tabs? · crew']);
  await stage.send('user', 'ann', 'Yes.');
  await stage.resume();
  expect(standing()).toEqual(['bob asks: Tabs? · crew']);
  await stage.send('user', 'bob', 'Yes.');
  expect(standing()).toEqual([]);
});

test('the spend says that a turn counts as one request only once a turn was not metered', async () => {
  const rig = await startRig();
  const team = await rig.goal('Go.');
  await rig.rest();
  const isSaid = () => JSON.stringify(teamRow(team, true)).includes('counts as one request');
  expect(isSaid()).toBe(false);
  await team.commit('lead', (change) => change.emit({ type: 'request-started', member: 'lead' }));
  expect(isSaid()).toBe(true);
});
