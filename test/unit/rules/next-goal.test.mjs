// Which goal and which team the user's words go to.
import { expect, test } from 'vitest';
import { giveGoal, shutDownTeam } from '../../../src/app/user-actions/teams';
import { exportJson } from '../../../src/presentation/export';
import { openGoal, openStage } from '../../support/stage.mjs';

const goalsOf = ({ team }) => team.state.goals.map(({ text }) => text);
const cancel = (stage) => stage.ok('interrupt_agent', { target: 'lead' }, { as: 'user' });

test('a new goal takes the place of a cancelled one, which members can still look up', async () => {
  const stage = await openStage();
  await stage.goal('paint it red');
  await stage.asked('lead');
  await cancel(stage);
  await stage.goal('write the docs');
  await stage.ok('spawn_teammate', { name: 'ann', prompt: 'go' });
  await stage.asked('ann');
  const { prompt } = stage.team.state.members.get('ann');
  expect(prompt).toContain('write the docs');
  expect(prompt).not.toContain('paint it red');
  expect(await stage.ok('read_goal')).toMatchObject({
    goal: 'write the docs',
    attachments: [{ content: 'paint it red' }],
  });
});

test.for([
  ['while the lead works', () => undefined],
  ['while its tasks are open', (stage) => stage.add().then(() => cancel(stage))],
])('a message %s adds to the goal', async ([, prepare]) => {
  const stage = await openGoal();
  await prepare(stage);
  await stage.goal('use tabs');
  expect(goalsOf(stage)).toEqual(['the goal']);
});

test('a goal given while an archived team is selected starts a team', async () => {
  const { muster, teams } = await openStage();
  const other = await giveGoal(muster, { text: 'one' });
  const old = await giveGoal(muster, { text: 'two', newTeam: true });
  await shutDownTeam(muster, old);
  teams.select(old);
  const team = await giveGoal(muster, { text: 'three' });
  expect([other.id, old.id]).not.toContain(team.id);
  expect(teams.selected).toBe(team);
});

test('teams from one template have names of their own', async () => {
  const { muster } = await openStage();
  const names = [];
  for (const text of ['one', 'two', 'three'])
    names.push((await giveGoal(muster, { text, template: 'review' })).state.name);
  expect(names).toEqual(['review', 'review 2', 'review 3']);
});

test('the JSON export has the spend of the team, each member and each task', async () => {
  const stage = await openGoal(['ann']);
  await stage.add({ owner: 'ann' });
  await stage.say('ann', 'Hm.');
  await stage.answer(stage.planning, 'Planned.');
  const { spend, members, tasks } = JSON.parse(exportJson(stage.team));
  expect(tasks[0].spend.requests).toBeGreaterThan(0);
  expect(spend.tokens).toBeGreaterThan(0);
  expect(spend.requests).toBe(members[0].spend.requests + members[1].spend.requests);
});
