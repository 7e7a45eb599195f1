// What a team's page is given to show, from a real engine.
import { expect, test } from 'vitest';
import { broadcast } from '../../../src/app/user-actions/members';
import { applyChange } from '../../../src/app/user-actions/result';
import { eventNotification } from '../../../src/presentation/notifications';
import { teamPageModel } from '../../../src/presentation/view-models/team-page.lazy';
import { teamPageUpdate } from '../../../src/view-messages/team-page';
import { call } from '../../support/script.mjs';
import { openGoal } from '../../support/stage.mjs';
import { run, withChange } from '../merging/workshop.mjs';

const modelOf = (onAnswer) => teamPageModel(onAnswer, (tool) => tool.startsWith('team_'));

/** As the page would take it, which refuses what does not fit its schema. */
function pageOf({ team, teams }, view, model = modelOf(expect.unreachable)) {
  const { parts, rows } = model(teams.all(), team, { team: team.id, view });
  return teamPageUpdate.parse({ type: 'update', isWhole: true, parts, rows });
}

const linesOf = (stage) =>
  pageOf(stage, 'conversation').rows.map(([, { from, about, text, calls = [] }]) =>
    [from?.name, about, text, ...calls].filter(Boolean).join(' | '),
  );

test('the conversation tells each thing once and in order, also after a restart', async () => {
  const stage = await openGoal(['ann']);
  const plan = [call('list_files'), call('team_task_create', { subject: 'Parse', owner: 'ann' })];
  await stage.answer(stage.planning, ['Let me split it.', ...plan]);
  await stage.say('lead', 'It is under way.');
  await stage.asked('ann');
  await stage.send('ann', 'lead', 'Not for the user.', { delivery: 'quiet' });
  await stage.send('ann', 'user', 'Tabs?');
  await broadcast(stage.muster, stage.team, 'Spaces.', 'quiet');
  await stage.send('user', 'lead', 'And be brief.', { delivery: 'quiet' });
  const told = [
    'user | the goal',
    'ann joined',
    'lead | Let me split it. | list_files',
    'New task-1: Parse',
    'ann started task-1: Parse',
    'lead | It is under way.',
    'ann | asks you | Tabs?',
    'user | to everyone | Spaces.',
    'user | queued | And be brief.',
  ];
  expect(linesOf(stage)).toEqual(told);
  expect(linesOf(await stage.restart()).slice(0, told.length)).toEqual(told);
});

test('the page turns to the result when a goal ends, and back at the next', async () => {
  const stage = await openGoal([]);
  const standing = () => {
    const { team, result } = pageOf(stage, 'result').parts;
    return [team.home, team.next, team.standing.label, result.report];
  };
  expect(standing()).toEqual(['conversation', 'message', 'working', undefined]);
  await stage.answer(stage.planning, 'All done.');
  expect(standing()).toEqual(['result', 'goal', 'finished', { goal: 'the goal', text: 'All done.', isEarlier: false }]);
  await stage.goal('more');
  expect(standing()).toEqual(['conversation', 'message', 'working', expect.objectContaining({ isEarlier: true })]);
});

test('what a goal may cost stands under it while it is open', async () => {
  const stage = await openGoal([]);
  const terms = () =>
    pageOf(stage, 'conversation').rows.flatMap(([, row]) => (row.terms ? [[row.text, row.terms]] : []));
  await stage.answer(stage.planning, 'All done.');
  expect(terms()).toEqual([]);
  await stage.goal('more');
  expect(terms()).toEqual([['more', expect.stringMatching(/^The lead runs on .* each request may be billed/)]]);
});

test('files that grant power are warned of, and the change is announced, until it is applied', async () => {
  const shop = await withChange([run('echo use node > .envrc; echo text > plain')]);
  const model = modelOf(() => {});
  const result = () => pageOf(shop, 'result', model).parts.result;
  await expect.poll(() => result().change.groups).toBeDefined();
  expect(result().cautions).toContainEqual({
    heading: expect.stringContaining('1 changed file can affect what runs'),
    lines: ['.envrc can run when a shell enters the folder'],
  });
  expect(result().change.groups[0].files.map(({ path, power }) => [path, power])).toEqual([
    ['.envrc', 'can run when a shell enters the folder'],
    ['plain', undefined],
  ]);
  const { isDue } = eventNotification(shop.team, { type: 'goal-finished' }, {});
  expect([isDue({ isFollowed: false }), isDue({ isFollowed: true })]).toEqual([true, false]);

  await applyChange(shop.muster, shop.team, shop.team.state.result.tip);
  await expect.poll(() => result().change.groups).toBeDefined();
  expect(JSON.stringify(result().cautions)).not.toContain('power');
  expect(isDue({ isFollowed: false })).toBe(false);
});
