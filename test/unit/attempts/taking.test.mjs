import { expect, test } from 'vitest';
import { createApi } from '../../../src/api';
import { takeAttempt } from '../../../src/app/user-actions/attempts';
import {
  applyChange,
  commentOnLine,
  createBranch,
  discardChange,
  readChange,
  undoApply,
} from '../../../src/app/user-actions/result';
import { diffTitle } from '../../../src/presentation/attempts';
import { progressOf } from '../../../src/presentation/summaries';
import { teamRow } from '../../../src/presentation/tree/team-row';
import { reviewStanding } from '../../../src/team/review/standing';
import { attempting, preferring, scriptOf } from '../../support/attempts.mjs';
import { git, initRepository } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { run, write } from '../merging/workshop.mjs';
import { answering, GOAL, never, startAttempts } from './attempting.mjs';

const take = (rig, which) => takeAttempt(rig.muster, rig.team, which);
const apply = (rig) => applyChange(rig.muster, rig.team, rig.state.result.tip);
const inFiles = [attempting(write('one.txt', 'good\n')), attempting(write('two.txt', 'fair\n'))];

test('the review is of the chosen attempt and goes to its author, and one that is taken instead gets its own', async () => {
  const requirements = [{ text: 'An answer', met: true, evidence: 'It is there.' }];
  const fault = { path: 'one.txt', line: 1, text: 'It could be better.', blocking: true };
  const reviewer = ({ allMail }) =>
    call('submit_review', {
      requirements,
      findings: allMail[0].content.includes('+good\n') || allMail[0].content.endsWith('+good') ? [fault] : [],
    });
  const mending = attempting(write('one.txt', 'good\n'), write('one.txt', 'better\n'));
  const rig = await startAttempts([mending, inFiles[1]], { settings: { review: 'goal' }, others: { reviewer } });
  await rig.finished();
  expect([rig.inResult('one.txt'), rig.state.reviews.length]).toEqual(['better', 2]);
  const comment = { task: 'task-2', path: 'two.txt', line: 1, quote: 'fair', text: 'Why?' };
  await expect(commentOnLine(rig.team, comment)).rejects.toThrow('attempt-2 is not the chosen attempt');

  await take(rig, 2);
  expect(reviewStanding(rig.state)).toBeUndefined();
  expect(await rig.finished()).toMatch(/attempt-2 is merged.*The user chose it/);
  expect([await rig.changed(), rig.statuses()]).toEqual([['two.txt'], ['not-chosen', 'chosen']]);
  expect(rig.requestsOf('muster.reviewer-3')[0].allMail[0].content).toMatch(new RegExp(`${GOAL}[^]*two.txt`));
  expect(reviewStanding(rig.state).status).toBe('passed');
  expect((await readChange(rig.team, 'attempt-1')).patch.toString()).toMatch(/\n\+better\n$/);

  await take(rig, 'task-1');
  await rig.finished();
  expect([await rig.changed(), rig.inResult('one.txt')]).toEqual([['one.txt'], 'better']);
  expect(progressOf(rig.state)).toEqual({ completed: 1, total: 1 });
  expect(rig.requestsOf('lead')).toEqual([]);

  const reports = teamRow(rig.team, true).children.filter(({ item }) => item.label === GOAL);
  expect(reports.map(({ item }) => item.description)).toEqual(['earlier report', 'earlier report', 'report']);
  expect(diffTitle(rig.state, rig.state.attempts.all[1].task)).toBe(`attempt-2: ${GOAL}`);
});

test('after Apply another is taken only once that is undone, and after Discard any is', async () => {
  const rig = await startAttempts(inFiles);
  await rig.finished();
  await expect(take(rig, 1)).rejects.toThrow('already the chosen attempt');
  await expect(take(rig, 3)).rejects.toThrow('numbered from 1 to 2');
  await apply(rig);
  await expect(take(rig, 2)).rejects.toThrow('Your files already contain the change of attempt-1');
  await undoApply(rig.team);
  await take(rig, 2);
  await rig.finished();

  await discardChange(rig.muster, rig.team);
  await take(rig, 2);
  await rig.finished();
  await apply(rig);
  expect(git(rig.root, 'status', '--short')).toBe('?? two.txt');
});

test('none is taken from under the work of a later goal', async () => {
  const lead = ({ step }) => (step === 0 ? write('more.txt', 'more\n') : 'I have added more.');
  const rig = await startAttempts(inFiles, { others: { lead } });
  await rig.finished();
  await rig.goal('Add more');
  await rig.finished();
  await expect(take(rig, 2)).rejects.toThrow('holds later work');
  await apply(rig);
  await expect(take(rig, 2)).rejects.toMatchObject({ code: 'BLOCKED', canBeUndone: false });
});

test('none is taken on top of one whose branch the user has merged', async () => {
  const rig = await startAttempts(inFiles);
  await rig.finished();
  await createBranch(rig.team, 'first');
  git(rig.root, 'merge', 'first');
  await expect(take(rig, 2)).rejects.toThrow('Your files already contain the change of attempt-1');
});

test('the user need not wait for the others', async () => {
  const rig = await startAttempts([never, answering('fair')]);
  await rig.until(() => rig.statuses()[1] === 'passed');
  await expect(take(rig, 1)).rejects.toThrow('still at work');
  await take(rig, 2);
  expect(await rig.finished()).toContain('It was stopped when the user took attempt-2');
  expect(rig.inResult('answer.txt')).toBe('fair');
});

test('if none passes nothing is merged, and one that the user takes goes back to its author', async () => {
  const bad = write('bad', 'x\n');
  const rig = await startAttempts([attempting(bad, bad, bad, run('mv bad mended')), attempting([])]);
  expect(await rig.finished()).toContain('None of the 2 attempts has a change that passes');
  expect(await rig.changed()).toEqual([]);
  await expect(take(rig, 2)).rejects.toThrow('handed in no change');

  await take(rig, 1);
  await rig.finished();
  expect([await rig.changed(), rig.requestsOf('lead')]).toEqual([['mended'], []]);
});

test('a program starts attempts, reads them and takes one, and a shutdown saves the other as a branch', async () => {
  const root = initRepository(scratchFolder({ 'a.txt': 'a\n' }));
  const script = scriptOf(inFiles, { judge: preferring('good') });
  const api = createApi((await startRig({ root, script, settings: { permissions: 'auto' } })).muster);
  await expect(api.startAttempts({ goal: GOAL, attempts: '2' })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  const team = await api.startAttempts({ goal: GOAL, attempts: 2 });
  await team.waitAll();
  expect(await team.attempts.list()).toMatchObject([
    { number: 1, status: 'chosen', verdict: { outcome: 'unchecked' } },
    { number: 2, status: 'not-chosen', spend: { requests: 2 } },
  ]);
  expect(await team.attempts.diff(2)).toContain('+fair');
  await team.attempts.take(2);
  await team.waitAll();
  await team.dissolve();
  await expect.poll(() => git(root, 'branch', '--list', 'muster/*').trim()).toBe('muster/add-the-answer-task-1');
});
