import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { tried } from './checked-project.mjs';
import { commands, notebook, openWorkshop, read, write } from './workshop.mjs';

const END = call('end_turn');
const open = (check) => openWorkshop({ goal: 'go', settings: { review: 'off', projectCommands: commands({ check }) } });
const reportOf = (shop) => shop.state.goals[0].report;

test('a lead that works alone is woken with the verdict and its output, sees the diff, and reports once', async () => {
  const shop = await open('cat b.txt || true');
  await shop.begin('lead', write('b.txt', '7 passed\n'), END);
  expect(await shop.mailTo('lead')).toMatch(/The check passed: .*\n\n7 passed/);
  expect(reportOf(shop)).toBeUndefined();
  expect((await shop.act('lead', call('team_diff')))[0]).toMatch(/\+\+\+ b\/b.txt\n.*\n\+7 passed/);
  await shop.endTurn('lead', 'Report.');
  await shop.rest();
  expect([reportOf(shop), shop.inbox('user').map(({ content }) => content)]).toEqual(['Report.', ['Report.']]);
});

test('a lead hands out work and ends its turn in one request, and its next has each result once', async () => {
  const shop = await open('true');
  const before = shop.requestsOf('lead').length;
  const status = 'ann is on it.';
  await shop.begin('lead', call('team_task_create', { subject: 'b', owner: 'ann' }), call('end_turn', { status }));
  await shop.handIn('ann', 'task-1', write('b.txt', 'b'));
  const { messages } = await shop.request('lead');
  expect(JSON.stringify(messages).split('task-1 done')).toHaveLength(2);
  expect([shop.requestsOf('lead').length - before, shop.inbox('user')[0].content]).toEqual([1, status]);
});

test('end_turn ends no turn after a failed call, with a task in hand, or with nothing to wait for', async () => {
  const shop = await open('test ! -e bad');
  expect(await shop.act('lead', read('missing'), END)).toHaveLength(2);
  await shop.begin('lead', write('bad', ''), END);
  expect(await shop.mailTo('lead')).toContain('has come back to you');
  expect((await shop.act('lead', call('delete_file', { path: 'bad' }), END))[1]).toContain('You still hold task-1');
  await shop.begin('lead', call('team_task_update', shop.change('task-1', 'complete')), END);
  expect(await shop.mailTo('lead')).toContain('No task is open');
  expect((await shop.act('lead', END))[0]).toContain('nothing to wait for');
});

test('a lead that waits is told what the user has ended meanwhile', async () => {
  const shop = await open('true');
  await shop.begin('lead', call('send_message', { recipient: 'bob', content: 'look' }), END);
  await shop.request('bob');
  await shop.until(({ working }) => working.size === 1);
  await shop.stop('bob', 'user');
  expect(await shop.mailTo('lead')).toContain('the user has stopped or changed: bob');
});

test("no request waits for the base's result: it is appended for the lead, and in a later member's first prompt", async () => {
  const gate = notebook();
  const check = `${gate.awaited}; echo it is broken; false`;
  const shop = await open(check);
  const { messages } = await shop.request('lead');
  expect(messages[0].text).toContain(check);
  expect(JSON.stringify(messages)).not.toContain('fails already');
  gate.open();
  await tried(shop);

  await shop.act('lead', call('team_task_create', { subject: 'b', owner: 'ann' }));
  const result = /The check fails already.*\n {4}it is broken/;
  expect((await shop.request('lead')).messages.at(-1).text).toMatch(result);
  expect((await shop.request('ann')).messages[0].text).toMatch(result);
});

test('with a review, the lead is woken once, after the check and the review', async () => {
  const settings = { review: 'goal', projectCommands: commands({ check: 'true' }) };
  const shop = await openWorkshop({ goal: 'go', settings });
  const before = shop.requestsOf('lead').length;
  await shop.begin('lead', write('b.txt', 'b'), END);
  const requirements = [{ text: 'Go', met: true, evidence: 'b.txt' }];
  await shop.begin('muster.reviewer-1', call('submit_review', { requirements }));
  expect(await shop.mailTo('lead')).toMatch(/The check passed[^]*review/i);
  expect([shop.requestsOf('lead').length - before, reportOf(shop)]).toEqual([1, undefined]);
});

test('a lead with no team keeps its few tools for the report, and gets the board only if its work comes back', async () => {
  const projectCommands = commands({ check: 'test ! -e bad' });
  const shop = await openWorkshop({ goal: 'go', members: null, settings: { review: 'off', projectCommands } });
  const { tools } = await shop.request('lead');
  await shop.begin('lead', write('b.txt', 'b'), END);
  expect((await shop.request('lead')).tools).toEqual(tools);
  await shop.begin('lead', write('bad', ''), END);
  expect((await shop.request('lead')).tools).toContain('team_task_update');
});
