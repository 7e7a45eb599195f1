// What the user reads about a team, beside its mail.
import { expect, test } from 'vitest';
import { QuestionNotifier } from '../../../src/presentation/notifications';
import { waitingFor } from '../../../src/presentation/questions';
import { teamRow } from '../../../src/presentation/tree/team-row';
import { startRig } from '../../support/rig.mjs';

test.for([true, false])(
  'a pause for a bad setting is announced only if the tree is hidden: in view %s',
  async (inTree) => {
    const rig = await startRig({ settings: { invalidLimits: [{ key: 'budget.cost', text: 'It must be a number.' }] } });
    const team = await rig.goal('Go.');
    await rig.until(({ pause }) => pause);
    const notification = new QuestionNotifier().next(team, waitingFor(team), { isFollowed: false, inTree });
    expect(notification?.text).toEqual(inTree ? undefined : expect.stringContaining('It must be a number.'));
  },
);

test('the spend says that a turn counts as one request only once a turn was not metered', async () => {
  const rig = await startRig();
  const team = await rig.goal('Go.');
  await rig.rest();
  const isSaid = () => JSON.stringify(teamRow(team, true)).includes('counts as one request');
  expect(isSaid()).toBe(false);
  await team.commit('lead', (change) => change.emit({ type: 'request-started', member: 'lead' }));
  expect(isSaid()).toBe(true);
});
