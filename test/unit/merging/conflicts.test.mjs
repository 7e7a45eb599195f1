import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { rewrite } from './checked-project.mjs';
import { openWorkshop, write } from './workshop.mjs';

const EIGHT = Array.from({ length: 8 }, (_, index) => `m${index + 1}`);
const idOf = (member) => `task-${member.slice(1)}`;

/** All of them write before any hands in. */
async function allWrite(path, before, contentOf, members = EIGHT) {
  const shop = await openWorkshop({ files: { [path]: before }, members, settings: { maxTeammates: 10 } });
  for (const owner of members) await shop.add({ owner });
  for (const member of members) await shop.act(member, ...rewrite(path, contentOf(member)));
  const returned = [];
  shop.team.onCommit((events) => {
    returned.push(...events.filter(({ verdict }) => verdict?.outcome === 'conflict').map(({ task }) => task));
  });
  for (const member of members) await shop.handIn(member, idOf(member));
  return { shop, returned };
}

test('eight tasks that each add a line to a changelog all merge, and their verdicts say so', async () => {
  const log = (...lines) => ['# Changes', '', ...lines.map((line) => `- ${line}`), ''].join('\n');
  const { shop, returned } = await allWrite('CHANGELOG.md', log('old'), (member) => log('old', member));
  await shop.rest();

  expect(returned).toEqual([]);
  expect(`${shop.inResult('CHANGELOG.md')}\n`).toBe(log('old', ...EIGHT));
  expect(shop.task('task-8').verdict.summary).toContain('both sides added are kept in CHANGELOG.md');
});

test('eight tasks that really conflict go back once each', async () => {
  const { shop, returned } = await allWrite('value.js', 'none\n', (member) => `${member}\n`);
  for (const [index, member] of EIGHT.entries()) {
    if (index === 0) continue;
    expect(await shop.mailTo(member)).toContain('It conflicts');
    await shop.handIn(member, idOf(member), ...rewrite('value.js', `${EIGHT.slice(0, index + 1).join()}\n`));
  }
  await shop.rest();

  expect(returned).toEqual(EIGHT.slice(1).map(idOf));
  expect(shop.inResult('value.js')).toBe(EIGHT.join());
});

/** The first wait ends at once, with what has happened so far. */
const waitForNews = (shop) => shop.begin('m2', call('wait_agent', {}), call('wait_agent', {}));

test.for([
  ['the task is deleted', (shop) => shop.update(undefined, 'task-2', 'delete')],
  ['its owner waits for the team', waitForNews],
])('the files of a task that is back hold up only work in them, and only until %s', async ([, leave]) => {
  const { shop, returned } = await allWrite('value.js', 'none\n', (member) => `${member}\n`, EIGHT.slice(0, 3));
  await shop.request('m2');
  expect((await shop.deliver('m1', write('other', '1'))).status).toBe('completed');
  expect(returned).toEqual(['task-2']);
  await leave(shop);

  expect((await shop.judged('task-3')).verdict.outcome).toBe('conflict');
});
