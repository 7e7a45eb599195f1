// release-0.1/ holds one goal at four moments as the first release left it: journal, repository and worktrees.
// Users have such teams, so those files never change: a later release gets a folder of its own, from recording/.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resume } from '../../../src/team/budget';
import { filesOf, git, gitStateOf, writeFiles } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { publicStateOf } from './public-state.mjs';
import { COMMANDS, COMMITTED, nextReply, REPORT, UNCOMMITTED } from './stored-goal.mjs';
import { restoreHome } from './stored-home.mjs';

const BEFORE = { ...COMMITTED, ...UNCOMMITTED };

const AFTER_FIRST_TASK = {
  ...Object.fromEntries(Object.entries(BEFORE).filter(([path]) => path !== 'obsolete.txt')),
  'a.txt': 'new a\n',
  'added.txt': 'added\n',
  'b.txt': 'new b\n',
  'c.txt': 'new c\n',
  'list.txt': 'one\n2\n3\n4\nmine\n',
};

const AFTER = {
  ...AFTER_FIRST_TASK,
  'draft.txt': 'draft\nbegun\nfinished\n',
  'sketch.txt': 'sketch\n',
  'summary.txt': 'new a\nnew b\nnew c\ndraft\nbegun\nfinished\nsketch\n',
};

const FILES_OF_TASKS = {
  'task-1': ['a.txt', 'added.txt', 'b.txt', 'c.txt', 'list.txt', 'obsolete.txt'],
  'task-2': ['draft.txt', 'sketch.txt'],
  'task-3': ['summary.txt'],
};

const textsIn = (root) =>
  Object.fromEntries(Object.keys(filesOf(root)).map((path) => [path, readFileSync(join(root, path), 'utf8')]));

/** `meanwhile` is what happens in the user's folder before this version first opens the team. */
async function openStored(moment, meanwhile = () => {}) {
  const file = join(import.meta.dirname, `release-0.1/${moment}.json`);
  const { root, storage, worktreeFolder } = restoreHome(file, scratchFolder());
  meanwhile(root);
  const [found, gitState] = [textsIn(root), gitStateOf(root)];
  let muster;
  const rig = await startRig({
    root,
    storage,
    settings: { permissions: 'auto', worktreeFolder, projectCommands: COMMANDS },
    listen: (given) => (muster = given),
    script: (seen) => nextReply(muster.teams.all()[0].state, seen),
  });
  return { rig, found, gitState, worktreeFolder };
}

const reviewOf = (rig) => rig.team.integration.review;
const apply = (rig) => reviewOf(rig).apply();
const undo = (rig) => reviewOf(rig).undoApply();
const changed = async (rig, task) => (await reviewOf(rig).diff(task)).changes.map(({ path }) => path);
const boardOf = (rig) => publicStateOf(rig.team).tasks.map(({ owner, status }) => `${owner} ${status}`);

/** Resumes the team, which must then meet the goal with nothing sent back, and without the user. */
async function finishGoal(rig) {
  await rig.team.commit('user', (change) => resume(change, rig.settings.budget));
  const isSentBack = ({ returns }) => returns > 0;
  await rig.until(({ goals, pause, tasks }) => goals[0].report || pause || [...tasks.values()].some(isSentBack));
  expect(rig.team.state.pause).toBeUndefined();
  await expectGoalMet(rig);
}

async function expectGoalMet(rig) {
  const { tasks, goals, needs } = publicStateOf(rig.team);
  expect(tasks.map(({ status, verdict }) => `${status} ${verdict?.outcome}`)).toEqual(
    Array(3).fill('completed passed'),
  );
  expect(goals).toMatchObject([{ report: REPORT }]);
  expect(needs).toEqual([]);
  expect(rig.team.state.finalCheck.verdict.outcome).toBe('passed');
  for (const task of rig.team.state.tasks.values()) expect(await changed(rig, task)).toEqual(FILES_OF_TASKS[task.id]);
}

test('a team from the middle of a goal opens whole, and waits for the user', async () => {
  const { rig, gitState } = await openStored('mid-goal');

  const { members, needs } = publicStateOf(rig.team);
  expect(members.map(({ name }) => name)).toEqual(['lead', 'ann', 'bob']);
  expect(boardOf(rig)).toEqual(['ann completed', 'bob in_progress', 'ann pending']);
  expect(needs).toEqual(['paused']);
  expect(await changed(rig)).toEqual(FILES_OF_TASKS['task-1']);
  expect(rig.requests).toEqual([]);
  expect(textsIn(rig.root)).toEqual(BEFORE);
  expect(gitStateOf(rig.root)).toEqual(gitState);
});

test('the change that it had merged can be applied and undone before it resumes', async () => {
  const { rig } = await openStored('mid-goal');

  await apply(rig);
  expect(textsIn(rig.root)).toEqual(AFTER_FIRST_TASK);
  await undo(rig);
  expect(textsIn(rig.root)).toEqual(BEFORE);
});

test("it resumes with a member's unfinished edits, meets the goal, and is applied and undone", async () => {
  const { rig, gitState } = await openStored('mid-goal');

  await finishGoal(rig);
  expect(textsIn(rig.root)).toEqual(BEFORE);
  await apply(rig);
  expect(textsIn(rig.root)).toEqual(AFTER);
  await undo(rig);
  expect(textsIn(rig.root)).toEqual(BEFORE);
  expect(gitStateOf(rig.root)).toEqual(gitState);
});

test('shutting it down saves the unfinished edits, and leaves no worktree', async () => {
  const { rig, worktreeFolder } = await openStored('mid-goal');
  const { team } = rig;

  await rig.ok('team_shutdown', {});
  await team.integration.cleared;
  expect(git(rig.root, 'show', 'muster/crew-task-2:draft.txt')).toBe('draft\nbegun');
  expect(git(rig.root, 'show', 'muster/crew-task-2:sketch.txt')).toBe('sketch');
  expect(git(rig.root, 'worktree', 'list').split('\n')).toHaveLength(1);
  const left = readdirSync(worktreeFolder, { recursive: true, withFileTypes: true });
  expect(left.filter((entry) => !entry.isDirectory())).toEqual([]);
  expect(textsIn(rig.root)).toEqual(BEFORE);
});

test('an Apply of that release can be undone, keeping later edits, and made again', async () => {
  const later = { 'untracked.txt': 'edited since\n' };
  const { rig, found, gitState } = await openStored('applied', (root) => writeFiles(root, later));
  expect(found).toEqual({ ...AFTER, ...later });
  await expectGoalMet(rig);

  await undo(rig);
  expect(textsIn(rig.root)).toEqual({ ...BEFORE, ...later });
  await apply(rig);
  expect(textsIn(rig.root)).toEqual({ ...AFTER, ...later });
  expect(gitStateOf(rig.root)).toEqual(gitState);
});

/** The kill came after git had removed b.txt to write it anew. A moment earlier or later, the file was there. */
const KILLS = [
  ['before a file', { 'b.txt': 'old b\n' }],
  ['after a file', { 'b.txt': 'new b\n' }],
  ['with a file missing', {}],
  ['with a file empty', { 'b.txt': '' }],
  ['in the middle of a file', { 'b.txt': 'ne' }],
];

test.for(KILLS)('an Apply that was killed %s is finished or rolled back, and can be undone', async ([, files]) => {
  const { rig, found, gitState } = await openStored('cut-apply', (root) => writeFiles(root, files));
  expect(found).toMatchObject({ 'a.txt': 'new a\n', 'c.txt': 'old c\n' });

  await rig.until(({ result }) => !result.applying);
  const isRolledBack = rig.team.state.result.files > 0;
  expect(textsIn(rig.root)).toEqual(isRolledBack ? BEFORE : AFTER);
  if (isRolledBack) await apply(rig);
  expect(textsIn(rig.root)).toEqual(AFTER);
  await undo(rig);
  expect(textsIn(rig.root)).toEqual(BEFORE);
  expect(gitStateOf(rig.root)).toEqual(gitState);
});

test('a file that the user has edited since an Apply was killed is not overwritten, and is named', async () => {
  const { rig, found } = await openStored('cut-apply', (root) => writeFiles(root, { 'b.txt': 'my b\n' }));

  await rig.until(({ result }) => !result.applying);
  expect(textsIn(rig.root)).toEqual(found);
  expect(publicStateOf(rig.team).messages.at(-1)).toMatchObject({
    to: 'user',
    content: expect.stringContaining('b.txt'),
  });
});

test.for(KILLS)("a worktree's update that was killed %s is not taken for the member's work", async ([, files]) => {
  const { rig } = await openStored('cut-update', (root) => {
    const halfWritten = [...git(root, 'worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)]
      .map(([, folder]) => folder)
      .filter((folder) => !('b.txt' in textsIn(folder)));
    expect(halfWritten).toHaveLength(1);
    writeFiles(halfWritten[0], files);
  });

  await finishGoal(rig);
  await apply(rig);
  expect(textsIn(rig.root)).toEqual(AFTER);
});
