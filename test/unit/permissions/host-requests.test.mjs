import { expect, test } from 'vitest';
import { askWhatToAllow } from '../../../src/app/always-allow';
import { consentsIn } from '../../../src/app/memory';
import { allowRequest, refuseRequest } from '../../../src/app/user-actions/answers';
import { alwaysAllow, changeConsents } from '../../../src/app/user-actions/lasting-answers';
import { askAboutHosts } from '../../../src/engine/sandboxing/ask-about-hosts';
import { questionsOf } from '../../../src/presentation/questions';
import { idsIn } from '../../../src/presentation/questions/alike-requests';
import { findApprovals, requestApproval } from '../../../src/team/members/approvals';
import { isHostAmong, isHostPattern } from '../../../src/workspace/hosts';
import { openTeam } from '../../support/stage.mjs';

/** `end` is the end of the command that asks. */
function ask({ team }, member, hosts, more) {
  const over = new AbortController();
  const asker = { member, purpose: 'npm install', ...more };
  return { allowed: askAboutHosts(team, team.settings(), asker, hosts, over.signal), end: () => over.abort() };
}

async function questionsAt(stage, waiting) {
  await stage.until(({ approvals }) => approvals.size === waiting);
  return questionsOf(stage.team).filter(({ kind }) => kind.startsWith('approval'));
}

test.for([
  ['a.test', 'A.test:443', true],
  ['a.test:8080', 'a.test', false],
  ['x.y.a.test', '*.a.test', true],
  ['a.test', '*.a.test', false],
  ['xa.test', '*.a.test', false],
  ['a.test.b.test', 'a.test', false],
])('%s against the entry %s: %s', ([host, entry, fits]) => {
  expect(isHostAmong(host, [entry])).toBe(fits);
});

test('an entry is a host, and no address or wildcard for all', () => {
  const entries = ['a.test', '*.a.test', 'localhost:5432', '*', 'https://a.test', 'a.test/x', ''];
  expect(entries.filter(isHostPattern)).toEqual(entries.slice(0, 3));
});

test('hosts that come together are one question, as are the same hosts of several askers', async () => {
  const stage = await openTeam();
  const asks = [ask(stage, 'ann', ['a.test', 'b.test']), ask(stage, 'muster', ['b.test', 'a.test'])];
  const other = ask(stage, 'bob', ['c.test']);
  const [both, bobs] = await questionsAt(stage, 5);
  expect(both).toMatchObject({
    sentence: expect.stringMatching(/^ann and Muster ask to reach 2 hosts for "npm install"\./),
    quote: 'a.test\nb.test',
  });
  expect(both.buttons.map(({ title }) => title)).toEqual(['Allow Once', 'Always Allow', 'Refuse', 'Refuse Some…']);

  await allowRequest(stage.team, idsIn(both.target));
  await refuseRequest(stage.team, idsIn(bobs.target));
  expect(await Promise.all([...asks, other].map(({ allowed }) => allowed))).toEqual([
    ['a.test', 'b.test'],
    ['b.test', 'a.test'],
    [],
  ]);
});

test('a stored request is not made again when its reason was worded differently', async () => {
  const stage = await openTeam();
  const stored = { kind: 'host', member: 'ann', subject: 'a.test', reason: 'Older words.', reach: { host: 'a.test' } };
  await stage.team.commit('ann', (change) => requestApproval(change, stored));
  ask(stage, 'ann', ['a.test', 'b.test']);
  await stage.until(({ approvals }) => [...approvals.values()].some(({ subject }) => subject === 'b.test'));
  expect([...stage.team.state.approvals.values()].map(({ subject }) => subject)).toEqual(['a.test', 'b.test']);
});

test('a click answers only the hosts that were shown with its button', async () => {
  const stage = await openTeam();
  ask(stage, 'ann', ['a.test']);
  const [shown] = await questionsAt(stage, 1);
  ask(stage, 'ann', ['late.test']);
  const [grown] = await questionsAt(stage, 2);
  expect(grown.key).not.toBe(shown.key);
  await allowRequest(stage.team, idsIn(shown.target));
  expect(await questionsAt(stage, 1)).toMatchObject([{ quote: 'late.test' }]);
});

test('an answer holds for its asker until the command ends, and a request goes with its command', async () => {
  const stage = await openTeam();
  const first = ask(stage, 'ann', ['a.test']);
  await allowRequest(stage.team, idsIn((await questionsAt(stage, 1))[0].target));
  expect(await ask(stage, 'ann', ['a.test']).allowed).toEqual(['a.test']);
  const bobs = ask(stage, 'bob', ['a.test']);
  first.end();
  const later = ask(stage, 'ann', ['a.test']);
  await questionsAt(stage, 2);

  for (const { end } of [bobs, later]) end();
  expect([await bobs.allowed, await later.allowed, await questionsAt(stage, 0)]).toEqual([[], [], []]);
});

test('a command that still waits asks again when another of its asker has ended', async () => {
  const stage = await openTeam();
  const [first, second] = [ask(stage, 'muster', ['a.test']), ask(stage, 'muster', ['a.test'])];
  await questionsAt(stage, 1);
  first.end();
  await stage.until(({ approvals }) => approvals.has('approval-2'));
  await allowRequest(stage.team, 'approval-2');
  expect(await second.allowed).toEqual(['a.test']);
});

test('a request outlasts a restart, and its answer reaches the command that is made again', async () => {
  const before = await openTeam();
  ask(before, 'ann', ['a.test']);
  await questionsAt(before, 1);
  const stage = await before.restart();
  await allowRequest(stage.team, idsIn((await questionsAt(stage, 1))[0].target));
  expect(await ask(stage, 'ann', ['a.test']).allowed).toEqual(['a.test']);
  expect(stage.team.state.approvalCount).toBe(1);
});

test('Always Allow answers for every asker from now on, until it is withdrawn', async () => {
  const stage = await openTeam();
  const asks = [ask(stage, 'ann', ['a.test', 'b.test']), ask(stage, 'bob', ['b.test'])];
  const [anns] = await questionsAt(stage, 3);
  await alwaysAllow(stage.muster, await askWhatToAllow(findApprovals(stage.team.state, idsIn(anns.target)), []));
  expect(await Promise.all(asks.map(({ allowed }) => allowed))).toEqual([['a.test', 'b.test'], ['b.test']]);
  expect(await ask(stage, 'muster', ['a.test']).allowed).toEqual(['a.test']);
  expect(consentsIn(stage.muster.memory).allowances).toHaveLength(2);

  await changeConsents(stage.muster, { allowances: [] });
  ask(stage, 'muster', ['a.test']);
  expect(await questionsAt(stage, 1)).toMatchObject([{ quote: 'a.test' }]);
});

test('a request that always asks does so for a listed host too, and cannot be allowed for good', async () => {
  const stage = await openTeam(['ann'], { settings: { allowedHosts: ['a.test'] } });
  ask(stage, 'ann', ['a.test'], { whyAlwaysAsks: 'It is a private address.' });
  const [{ sentence, buttons }] = await questionsAt(stage, 1);
  expect([sentence.endsWith('It is a private address.'), buttons.map(({ title }) => title)]).toEqual([
    true,
    ['Allow Once', 'Refuse'],
  ]);
});

test('for the setup, which runs in every worktree, the lasting answer comes first', async () => {
  const stage = await openTeam();
  ask(stage, 'muster', ['a.test']);
  const [{ buttons }] = await questionsAt(stage, 1);
  expect(buttons.map(({ title }) => title)).toEqual(['Always Allow', 'Allow Once', 'Refuse']);
});
