// format-1/ holds two teams as the first release's engine wrote them, and what it showed of them then.
// Users have such teams, so those files never change: a later format gets a folder of its own.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMAT } from '../../../src/journal/lines';
import { answerApproval } from '../../../src/team/members/approvals';
import { resume } from '../../../src/team/budget';
import { teamEvent } from '../../../src/team/model/events';
import { readCommit } from '../../../src/team/model/read-commit';
import { modelInfo } from '../../support/engine.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { contentOf, read } from '../journal/journals.mjs';
import { publicStateOf } from './public-state.mjs';

const STORED = join(import.meta.dirname, 'format-1/teams');
const [merged, unfinished] = JSON.parse(readFileSync(join(STORED, '../expected.json'), 'utf8'));

function openCopy(script) {
  const storage = scratchFolder();
  cpSync(STORED, storage, { recursive: true });
  return startRig({ storage, script, models: [modelInfo('test/large')] });
}

async function storedCommits() {
  const journals = await Promise.all(readdirSync(STORED).map((id) => read(join(STORED, id))));
  expect(journals.map(({ ending }) => ending)).toEqual([{ kind: 'clean' }, { kind: 'clean' }]);
  return journals.flatMap(({ records }) => records);
}

test.for([merged, unfinished])('the team $team.name of format 1 shows as it did', async (expected) => {
  const rig = await openCopy();
  expect(publicStateOf(await rig.teams.find(expected.team.id))).toMatchObject(expected);
});

test('every field of every stored event is still read', async () => {
  const commits = await storedCommits();
  expect(commits.map(readCommit)).toMatchObject(commits);
});

test('the stored teams have every event of format 1, and a new event raises the format', async () => {
  const stored = new Set((await storedCommits()).flatMap(({ events }) => events.map(({ type }) => type)));
  const added = teamEvent.options.map(({ shape }) => shape.type.value).filter((type) => !stored.has(type));
  expect(FORMAT, `an older release cannot fold ${added.join(', ')}`).toBeGreaterThanOrEqual(added.length > 0 ? 2 : 1);
});

test('a team of format 1 goes on from the middle of a call, and its segments stay as they are', async () => {
  const complete = call('team_task_update', { task_id: 'task-1', expected_revision: 2, action: 'complete' });
  const rig = await openCopy(({ results }) => (results[0]?.name === 'write_file' ? complete : 'Done.'));
  const { id, state } = rig.team;
  await rig.team.commit('user', (change) => {
    resume(change, rig.settings.budget);
    answerApproval(change, [...state.approvals.keys()][0], true);
  });
  await rig.rest();

  expect(rig.read('notes.txt')).toBe('The notes.\n');
  expect(rig.requestsOf('di')[0].mail).toMatchObject([{ from: 'user', content: 'Keep them short.' }]);
  expect(state.goals.at(-1).report).toBe('Done.');
  expect(contentOf(join(rig.storage, id))).toMatchObject(contentOf(join(STORED, id)));
});
