import { expect, test } from 'vitest';
import { allowRequest, raiseBudget, refuseRequest } from '../../../src/app/user-actions/answers';
import { checkSetup } from '../../../src/app/user-actions/doctor';
import { alwaysAllow, answerRepositorySettings } from '../../../src/app/user-actions/lasting-answers';
import { deleteTeam } from '../../../src/app/user-actions/storage';
import { updateTask } from '../../../src/app/user-actions/tasks';
import { pauseAll, pauseTeam, resumeTeam, shutDownTeam } from '../../../src/app/user-actions/teams';
import { Emitter } from '../../../src/engine/emitter';
import { startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { annCalls, openTeam } from '../../support/stage.mjs';

/** Settings as a user and a repository write them. `set` changes the user's. */
function writtenSettings({ user = {}, repository = {} }) {
  const changes = new Emitter(expect.unreachable);
  return {
    get: (key) => ({ user: user[key], repository: repository[key] }),
    onChange: changes.on,
    set(key, value) {
      user[key] = value;
      changes.fire();
    },
  };
}

async function askingToRun(command) {
  const stage = await annCalls(call('run_command', { command }));
  await stage.until(({ approvals }) => approvals.size > 0);
  return { stage, id: [...stage.team.state.approvals.keys()][0] };
}

const lastResult = ({ team }) => team.state.members.get('ann').transcript.findLast(({ kind }) => kind === 'result');

async function withSpentBudget() {
  const settings = writtenSettings({ user: { 'budget.requests': 1 } });
  let requests = 0;
  const script = () => (++requests === 1 ? call('list_files', {}) : 'Done.');
  const rig = await startRig({ script, surroundings: { settings } });
  await rig.goal('the goal');
  await rig.until(({ pause }) => pause?.cause === 'budget');
  return { rig, settings };
}

const isFinished = ({ goals }) => goals[0].report !== undefined;

test('an allowed command runs', async () => {
  const { stage, id } = await askingToRun('touch made');
  await allowRequest(stage.team, id);
  await stage.asked('ann');
  expect(stage.read('made')).toBe('');
});

test('a member hears why its command was refused', async () => {
  const { stage, id } = await askingToRun('touch made');
  await refuseRequest(stage.team, id, ' Use write_file. ');
  await stage.asked('ann');
  expect(lastResult(stage).output).toContain('Use write_file.');
});

test('a prefix that is always allowed answers the request that waits, and joins the settings', async () => {
  const { stage } = await askingToRun('touch made');
  await alwaysAllow(stage.muster, { commands: ['touch'] });
  await stage.asked('ann');
  expect(stage.read('made')).toBe('');
  expect(stage.muster.settings().allowedCommands).toContain('touch');
});

test('a team goes on when its budget is granted once more', async () => {
  const { rig } = await withSpentBudget();
  await raiseBudget(rig.team);
  await rig.until(isFinished);
  expect(rig.requests).toHaveLength(2);
});

test('a team goes on by itself when the setting for its budget is raised', async () => {
  const { rig, settings } = await withSpentBudget();
  settings.set('budget.requests', 10);
  await rig.until(isFinished);
  expect(rig.team.state.pause).toBeUndefined();
});

test("a team waits for the answer on a repository's wider settings, and goes on without them", async () => {
  const settings = writtenSettings({ repository: { permissions: 'auto' } });
  const rig = await startRig({ surroundings: { settings } });
  await rig.goal('the goal');
  await rig.until(({ pause }) => pause?.cause === 'settings');
  expect(rig.requests).toEqual([]);
  await answerRepositorySettings(rig.muster, rig.muster.settings().unanswered, false);
  await rig.until(isFinished);
  expect(rig.muster.settings().permissions).toBe('edit');
});

test('Pause All leaves out a team that is paused already', async () => {
  const { muster, team } = await openTeam();
  expect(await pauseAll(muster)).toHaveLength(1);
  expect(await pauseAll(muster)).toEqual([]);
  await resumeTeam(team);
  expect(team.state.pause).toBeUndefined();
});

test('a team that is shut down can only be read, or deleted', async () => {
  const { muster, team, teams } = await openTeam();
  await shutDownTeam(muster, team);
  await expect(pauseTeam(team)).rejects.toMatchObject({ code: 'READ_ONLY' });
  await deleteTeam(muster, team);
  expect(teams.all()).toEqual([]);
});

test('Check Setup lists the models of the endpoints with the others', async () => {
  const local = { api: 'openai', url: 'http://127.0.0.1:1/v1', models: { small: { contextTokens: 8000 } } };
  const settings = writtenSettings({ user: { endpoints: { local } } });
  const { muster } = await startRig({ surroundings: { settings } });
  const { hosts, models } = await checkSetup(muster);
  expect(hosts).toMatchObject([{ name: 'model', ready: true }]);
  expect(models.map(({ ref }) => ref)).toEqual(['test/scripted', 'local/small']);
});

test('assigning a task to the member who is doing it changes nothing', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await stage.asked('ann');
  const before = stage.task('task-1');
  await updateTask(stage.muster, stage.team, before, { action: 'reassign', owner: 'Ann' });
  expect([stage.task('task-1'), stage.member('ann').status]).toEqual([before, 'working']);
  await updateTask(stage.muster, stage.team, before, { action: 'reassign', owner: 'bob' });
  expect(stage.task('task-1').owner).toBe('bob');
});
