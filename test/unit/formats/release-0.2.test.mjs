// release-0.2/ holds teams with what came with format 2, and what that release showed of them. `continued` began in
// format 1. Users have such teams, so those files never change. recording/features.mjs wrote them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeAttempt } from '../../../src/app/user-actions/attempts';
import { answerQuestion } from '../../../src/app/user-actions/members';
import { FORMAT } from '../../../src/journal/lines';
import { isBusy } from '../../../src/team/merging/state';
import { teamEvent } from '../../../src/team/model/events';
import { readCommit } from '../../../src/team/model/read-commit';
import { modelInfo } from '../../support/engine.mjs';
import { imagesOf, png } from '../../support/images.mjs';
import { filesOf } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { sandboxRuntime } from '../../support/sandbox.mjs';
import { contentOf, read } from '../journal/journals.mjs';
import { publicStateOf } from './public-state.mjs';
import { COMMANDS, COMMITTED, UNCOMMITTED } from './stored-goal.mjs';
import { atNeutralHome, restoreHome } from './stored-home.mjs';

const STORIES = ['sandboxed-team', 'attempts', 'continued'];
const fileOf = (name) => join(import.meta.dirname, `release-0.2/${name}.json`);
const journalsIn = (storage) => readdirSync(storage).map((id) => join(storage, id));

/** Opens the team under the permissions that it was stored with. */
async function openStored(story, check = COMMANDS.check) {
  const shown = JSON.parse(readFileSync(fileOf(`${story}.shown`), 'utf8'));
  const { permissions } = shown.settings;
  const home = scratchFolder();
  const { root, storage, worktreeFolder } = restoreHome(fileOf(story), home);
  const segments = contentOf(journalsIn(storage)[0]);
  const rig = await startRig({
    root,
    storage,
    models: [modelInfo('test/scripted'), modelInfo('test/spare')],
    settings: { permissions, worktreeFolder, projectCommands: { ...COMMANDS, check } },
    surroundings: { runtime: await sandboxRuntime() },
  });
  return { rig, home, shown, segments, review: rig.team.integration.review };
}

async function commitsIn(folders) {
  const journals = await Promise.all(folders.map(read));
  expect(journals.map(({ ending }) => ending.kind)).toEqual(folders.map(() => 'clean'));
  return journals.flatMap(({ records }) => records);
}

const unpacked = (story) => journalsIn(restoreHome(fileOf(story), scratchFolder()).storage)[0];

test.for(STORIES)('%s shows as it did, and its segments stay as they are', async (story) => {
  const { rig, home, shown, segments } = await openStored(story);

  expect(atNeutralHome(publicStateOf(rig.team), home)).toMatchObject(shown);
  expect(rig.requests).toEqual([]);
  expect(contentOf(journalsIn(rig.storage)[0])).toMatchObject(segments);
});

test('every field is still read, every event of format 2 is stored, and a new event raises the format', async () => {
  const folders = STORIES.map(unpacked);
  const formatsOf = (folder) => Object.values(contentOf(folder)).map((text) => JSON.parse(text.split('\n')[0]).format);
  expect(folders.map(formatsOf)).toEqual([[2], [2], [1, 2]]);

  const commits = await commitsIn([...folders, ...journalsIn(join(import.meta.dirname, 'format-1/teams'))]);
  expect(commits.map(readCommit)).toMatchObject(commits);
  const stored = new Set(commits.flatMap(({ events }) => events.map(({ type }) => type)));
  const added = teamEvent.options.map(({ shape }) => shape.type.value).filter((type) => !stored.has(type));
  expect(FORMAT, `release 0.2 cannot fold ${added.join(', ')}`).toBeGreaterThanOrEqual(added.length > 0 ? 3 : 2);
});

test("a waiting question is answered, and its member still has the goal's image and its earlier results", async () => {
  const { rig } = await openStored('sandboxed-team');
  const [question] = rig.team.state.questions.get('ann');
  expect(question.choices).toEqual(['Tabs', 'Spaces']);

  await answerQuestion(rig.team, question.id, 'Tabs');
  await rig.rest();
  const [request] = rig.requestsOf('ann');
  expect(request.mail).toMatchObject([{ from: 'user', content: 'Tabs' }]);
  expect(request.allResults.map(({ name }) => name)).toContain('team_note');
  expect(imagesOf(request)).toEqual([png(1).toString('base64')]);
  expect(rig.team.state.questions.size).toBe(0);
});

test('the part that was applied is undone, and the whole change is then applied', async () => {
  const { rig, review } = await openStored('sandboxed-team');
  expect((await review.diff()).changes.map(({ path }) => path)).toEqual(['second.txt']);

  await review.undoApply();
  expect(Object.keys(filesOf(rig.root)).sort()).toEqual(Object.keys({ ...COMMITTED, ...UNCOMMITTED }).sort());
  await review.apply();
  expect(['first.txt', 'second.txt'].map(rig.read)).toEqual(['fetched\n', 'second\n']);
});

test('an attempt that was not chosen is taken, checked and applied', async () => {
  const { rig, review } = await openStored('attempts', 'test -e first.txt');

  await takeAttempt(rig.muster, rig.team, 2);
  await rig.until((state) => state.attempts.all[1].task.merges.length > 0 && !isBusy(state));
  await review.apply();
  expect(rig.read('first.txt')).toBe('good\n');
});

test('the rest of a change that was begun in format 1 is applied beside its part', async () => {
  const { rig, review } = await openStored('continued');
  expect(['first.txt', 'a.txt'].map(rig.read)).toEqual(['first\n', 'old a\n']);

  await review.apply();
  expect(['first.txt', 'list.txt', 'summary.txt'].map(rig.read)).toEqual([
    'first\n',
    'one\n2\n3\n4\nmine\n',
    'new a\nnew b\nnew c\ndraft\nbegun\nfinished\nsketch\n',
  ]);
});
