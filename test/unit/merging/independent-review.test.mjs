import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ModelError } from '../../../src/models/port';
import { findingsIn, lineOf } from '../../../src/presentation/reviews';
import { reviewStanding } from '../../../src/team/review/standing';
import { modelInfo } from '../../support/engine.mjs';
import { git } from '../../support/repository.mjs';
import { sandboxRuntime } from '../../support/sandbox.mjs';
import { call } from '../../support/script.mjs';
import { commands, openWorkshop, read, run, write } from './workshop.mjs';

const reviewer = (number) => `muster.reviewer-${number}`;
const MET = [{ text: 'Add b', met: true, evidence: 'b.txt has it' }];
const verdict = (...findings) => call('submit_review', { requirements: MET, findings });
const fault = (path, text = 'It is wrong.', blocking = true) => ({ path, line: 1, text, blocking });
const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

/** A goal whose lead has handed out one task for each entry of `work`, and waits. */
async function working(work, { settings, ...options } = {}) {
  const projectCommands = commands({ check: 'echo 7 tests passed' });
  const shop = await openWorkshop({
    goal: 'Add b',
    settings: { review: 'goal', projectCommands, ...settings },
    ...options,
  });
  for (const owner of Object.keys(work)) await shop.add({ owner, subject: `The part of ${owner}` });
  await shop.ok('team_note', { text: 'A SECRET note.' });
  await shop.endTurn('lead', 'A SECRET plan.');
  let number = 0;
  for (const [owner, calls] of Object.entries(work)) {
    await shop.handIn(owner, `task-${++number}`, ...calls);
    await shop.judged(`task-${number}`);
  }
  return shop;
}

const oneFile = (options) => working({ ann: [write('b.txt', 'b\n')] }, options);

/** Lets the lead report. Gives what it was told, and the stored report. */
async function finish(shop) {
  const told = await shop.mailTo('lead');
  await shop.endTurn('lead', 'The report.');
  await shop.until(({ goals }) => goals.at(-1).report);
  return { told, report: shop.state.goals.at(-1).report };
}

describe('a review of the goal', () => {
  test("has the user's words, the check and the diff, and nothing that the authors wrote about it", async () => {
    const shop = await oneFile();
    const request = await shop.request(reviewer(1));
    expect(request.tools).toEqual(['read_file', 'search_files', 'run_command', 'submit_review']);
    expect(textOf(request)).toMatch(/Add b[^]*The check passed[^]*\n7 tests passed[^]*b\.txt[^]*\n1\t\+b/);
    const [log] = await shop.act(reviewer(1), run('git log --all --format=%B'));
    expect(log).toContain('The change');
    expect(textOf(request) + log).not.toMatch(/SECRET|task-1 done|The part of ann/);
    await shop.refuses('NOT_ALLOWED', 'send_message', { recipient: reviewer(1), content: 'It is fine.' });

    await shop.begin(reviewer(1), verdict(fault('b.txt', 'A matter of taste.', false)));
    const { told, report } = await finish(shop);
    expect(told).toContain('Reviewed: 1 of 1 requirements met, and no blocking finding.');
    expect(report).toBe('The report.');
    expect(reviewStanding(shop.state)).toMatchObject({
      status: 'passed',
      findings: [{ path: 'b.txt', line: 1, quote: 'b', task: 'task-1', isBlocking: false }],
      reviews: [{ commit: shop.state.result.tip }],
    });
  });

  test('can run commands, and what they write reaches neither the change nor the next reviewer', async () => {
    const shop = await oneFile();
    const outputs = await shop.act(reviewer(1), run('echo spoilt > a.txt; touch c.txt; cat b.txt'), write('d', ''));
    expect(outputs).toEqual([expect.stringMatching(/^b\n/), expect.stringMatching(/^NOT_ALLOWED/)]);
    await shop.begin(reviewer(1), verdict(fault('b.txt')));
    await shop.handIn('ann', 'task-1', write('b.txt', 'mended\n'));

    expect(textOf(await shop.request(reviewer(2)))).toMatch(/earlier version[^]*b\.txt:1: It is wrong/);
    const [seen] = await shop.act(reviewer(2), run('cat a.txt b.txt; git status --short; touch e.txt'));
    expect(seen).toMatch(/^a\nmended\n[^?]*$/);
    await shop.begin(reviewer(2), verdict());
    await finish(shop);
    expect(await shop.changed()).toEqual(['b.txt']);

    const folder = shop.folderOf('muster.1');
    await shop.ok('team_shutdown', {}, { as: 'user' });
    await shop.team.integration.cleared;
    expect(existsSync(join(folder, 'e.txt'))).toBe(false);
    expect(git(shop.root, 'branch', '--list', 'muster*')).toBe('');
  });

  test("in the sandbox runs commands unasked, and cannot reach an author's files", async () => {
    const surroundings = { runtime: await sandboxRuntime() };
    const shop = await oneFile({ settings: { permissions: 'sandbox' }, surroundings });
    const anns = join(shop.folderOf('ann'), 'b.txt');
    const spoil = run(`echo spoilt > ${anns}`);
    const outputs = await shop.act(reviewer(1), run('touch scratch && git diff --name-only HEAD~1'), spoil);
    expect(outputs).toEqual(['b.txt\n[exit code 0]', expect.stringContaining('[exit code 1]')]);
    expect(readFileSync(anns, 'utf8')).toBe('b\n');
  });

  test('sends each blocking finding to the author of its line, and one with no place to the lead', async () => {
    const shop = await working({ ann: [write('b.txt', 'b\n')], bob: [write('c.txt', 'c\n')] });
    const requirements = [{ text: 'Document it', met: false, evidence: 'No doc has changed.' }];
    const findings = [fault('./c.txt', 'Wrong c.'), fault('b.txt', 'Taste.', false)];
    await shop.begin(reviewer(1), call('submit_review', { requirements, findings }));
    expect(await shop.mailTo('bob')).toMatch(/- c\.txt:1: Wrong c\.\n\n/);
    expect(await shop.mailTo('lead')).toContain('- Not met: Document it. No doc has changed.\n\n');
    expect([shop.task('task-1').status, shop.task('task-2').status]).toEqual(['completed', 'in_progress']);
  });

  test('goes back twice, and what is left then heads the report', async () => {
    const shop = await oneFile();
    for (const round of [1, 2]) {
      await shop.begin(reviewer(round), verdict(fault('b.txt')));
      await shop.handIn('ann', 'task-1', write('b.txt', `try ${round}\n`));
    }
    await shop.begin(reviewer(3), verdict(fault('b.txt', 'Still wrong.')));
    const { told, report } = await finish(shop);
    expect(told).toContain('- b.txt:1: Still wrong.');
    expect(report).toMatch(/^\*\*From Muster\*\*\n\nBlocking findings of the review:\n\n {4}b\.txt:1: Still wrong\./);
    expect(reviewStanding(shop.state).status).toBe('blocked');
  });

  test('is not made again if the owner disputes the finding and changes nothing', async () => {
    const shop = await oneFile();
    await shop.begin(reviewer(1), verdict(fault('b.txt')));
    await shop.handIn('ann', 'task-1');
    expect((await finish(shop)).report).toContain('b.txt:1: It is wrong.');
    expect(shop.state.reviews).toHaveLength(1);
  });

  test("of a lead's own work wakes the lead with no task, and comes before the goal's end", async () => {
    const shop = await openWorkshop({ goal: 'Add b', settings: { review: 'goal', projectCommands: commands() } });
    await shop.act('lead', write('b.txt', 'b\n'));
    await shop.endTurn('lead', 'First report.');
    await shop.begin(reviewer(1), verdict(fault('b.txt')));
    expect(await shop.mailTo('lead')).toContain('b.txt:1: It is wrong.');
    await shop.act('lead', write('b.txt', 'mended\n'));
    await shop.endTurn('lead', 'Second report.');
    await shop.begin(reviewer(2), verdict());
    await shop.until(({ goals }) => goals[0].report);
    expect(shop.state.goals[0].report).toBe('Second report.');
  });

  test('does not hold for later work, whose reviewer gets every goal that is part of the change', async () => {
    const shop = await oneFile();
    await shop.begin(reviewer(1), verdict());
    await finish(shop);
    await shop.goal('Add c too');
    await shop.add({ owner: 'bob' });
    await shop.handIn('bob', 'task-2', write('c.txt', 'c\n'));
    await shop.judged('task-2');
    expect(reviewStanding(shop.state)).toMatchObject({ status: 'not-reviewed', findings: [] });
    await shop.endTurn('lead');
    expect(textOf(await shop.request(reviewer(2)))).toMatch(/Add b\n\nThe developer added:\nAdd c too\n\n## The check/);
  });

  test('leaves a large file out of the diff, and says how to read it', async () => {
    const shop = await working({ ann: [run('seq 50000 > a-large.txt; echo b > b.txt')] });
    const request = await shop.request(reviewer(1));
    expect(request.bytes).toBeLessThan(10_000);
    expect(textOf(request)).toMatch(/git diff HEAD~1[^]*Left out.*a-large\.txt\][^]*\+b/);
    expect((await shop.act(reviewer(1), run('git diff HEAD~1 -- a-large.txt | tail -1')))[0]).toContain('+50000');
  });

  test('runs on muster.reviewModel, and goes on after a restart', async () => {
    const models = [modelInfo('test/scripted'), modelInfo('other/strict')];
    const before = await oneFile({ models, settings: { reviewModel: 'strict' } });
    await before.act(reviewer(1), read('b.txt'));
    const shop = await before.restart();
    expect(await shop.request(reviewer(1))).toMatchObject({ model: 'other/strict', step: 1 });
    expect((await shop.act(reviewer(1), run('cat b.txt')))[0]).toMatch(/^b\n/);
    await shop.begin(reviewer(1), verdict());
    expect((await finish(shop)).report).toBe('The report.');
  });

  test('is not made for a goal that the release stored', async () => {
    const shop = await openWorkshop({ goal: 'Look', settings: { review: 'goal', projectCommands: commands() } });
    await shop.team.commit('user', ({ emit }) => emit({ type: 'goal-started', text: 'Add b' }));
    await shop.act('lead', write('b.txt', 'b\n'));
    await shop.endTurn('lead');
    await shop.until(({ goals }) => goals[1].report);
    expect([shop.state.result.files, shop.state.reviews]).toEqual([1, []]);
  });

  test('waits while the team is paused, and ends when it is shut down', async () => {
    const shop = await oneFile();
    await shop.request(reviewer(1));
    await shop.pause();
    await shop.begin(reviewer(1), verdict());
    expect(reviewStanding(shop.state).status).toBe('reviewing');
    await shop.ok('team_shutdown', {}, { as: 'user' });
    expect(reviewStanding(shop.state)).toMatchObject({ status: 'not-reviewed', whyNot: ['It was stopped.'] });
  });

  test('shows a finding only in the diff that it is about, and not after a Discard', async () => {
    const shop = await oneFile();
    await shop.begin(reviewer(1), verdict(fault('b/b.txt', 'Taste.', false)));
    await finish(shop);
    const { base, tip } = shop.state.result;
    const shown = (file) => findingsIn(shop.state, { path: 'b.txt', newer: tip, ...file }).length;
    expect([{}, { task: 'task-1' }, { task: 'task-2' }, { newer: base }, { path: 'a.txt' }].map(shown)).toEqual([
      1, 1, 0, 0, 0,
    ]);
    await shop.review.discard();
    expect([shown({}), reviewStanding(shop.state)]).toEqual([0, undefined]);
  });

  test('is not made for an outside lead', async () => {
    const shop = await openWorkshop({ settings: { review: 'goal', projectCommands: commands() } });
    await shop.deliver('ann', write('b.txt', 'b\n'));
    await shop.rest();
    expect(shop.state.finalCheck.verdict).toBeDefined();
    expect(shop.state.reviews).toEqual([]);
  });
});

describe('a review with no verdict holds nothing up', () => {
  const repeat = async (times, step) => {
    for (let index = 0; index < times; index++) await step(index);
  };
  const fail = (kind) => async (shop) => (await shop.asked(reviewer(1))).fail(new ModelError(kind, 'No.'));

  test.for([
    ['a spent quota', fail('quota'), 'quota for test/scripted is spent'],
    ['a refusal', fail('refused'), 'refuses requests'],
    ['silence', (shop) => repeat(2, () => shop.endTurn(reviewer(1), 'Looks good.')), 'even after a reminder'],
    ['a loop', (shop) => repeat(5, () => shop.begin(reviewer(1), read('b.txt'))), 'keeps repeating'],
    ['no end', (shop) => repeat(12, (n) => shop.begin(reviewer(1), read(`${n}.txt`))), 'in 12 requests'],
    [
      "the user's stop",
      (shop) => shop.asked(reviewer(1)).then(() => shop.ok('interrupt_agent', { target: reviewer(1) }, { as: 'user' })),
      'It was stopped.',
    ],
  ])('after %s', async ([, misbehave, cause]) => {
    const shop = await oneFile();
    await misbehave(shop);
    const { told, report } = await finish(shop);
    expect(told).toContain('Not reviewed.');
    expect(report).toMatch(/^\*\*From Muster\*\*\n\nNot reviewed:/);
    expect(report).toContain(cause);
    expect(shop.state.judges.size).toBe(0);
  });

  test('if its model is not there, for which no other stands in', async () => {
    const shop = await oneFile({ settings: { reviewModel: 'absent' } });
    expect((await finish(shop)).report).toContain('No model matches "absent"');
  });

  test('if the budget is spent, which it does not exceed', async () => {
    const shop = await oneFile();
    await shop.request(reviewer(1));
    const { requests } = shop.state.budget.used;
    shop.settings.budget.requests = requests;
    await shop.begin(reviewer(1), read('b.txt'));
    expect((await shop.paused()).cause).toBe('budget');
    expect(reviewStanding(shop.state)).toMatchObject({ status: 'not-reviewed', whyNot: ['The budget was spent.'] });
    expect(shop.state.budget.used.requests).toBe(requests);
  });
});

test('a finding follows its line when other work has moved that', () => {
  const lines = ['go();', '', '', '', '  go();'];
  expect([{ line: 4, quote: 'go();' }, { line: 9, quote: 'gone' }, {}].map((one) => lineOf(one, lines))).toEqual([
    5, 5, 1,
  ]);
});

test('a review of each task sees that task alone, with all its rounds', async () => {
  const work = { ann: [write('b.txt', 'b\n')], bob: [write('c.txt', 'c\n')] };
  const shop = await working(work, { settings: { review: 'task' } });
  const [first, second] = [textOf(await shop.request(reviewer(1))), textOf(await shop.request(reviewer(2)))];
  expect([first, second].map((text) => text.match(/The part of \w+|b\/\w\.txt/g))).toEqual([
    ['The part of ann', 'b/b.txt'],
    ['The part of bob', 'b/c.txt'],
  ]);
  await shop.begin(reviewer(2), verdict());
  await shop.begin(reviewer(1), verdict(fault('b.txt')));
  await shop.handIn('ann', 'task-1', write('d.txt', 'd\n'));
  expect(textOf(await shop.request(reviewer(3))).match(/b\/\w\.txt/g)).toEqual(['b/b.txt', 'b/d.txt']);
  await shop.begin(reviewer(3), verdict());
  expect((await finish(shop)).told).toContain('2 of 2 requirements met');
  expect(shop.state.reviews.map(({ task }) => task)).toEqual(['task-1', 'task-2', 'task-1']);
});
