import { expect, test } from 'vitest';
import { Mirror, rowsOf } from '../../../src/presentation/view-models/mirror';
import { fromInbox } from '../../../src/view-messages/inbox';
import { fromTeamPage } from '../../../src/view-messages/team-page-requests';

test('a page is sent all at first, and then only what has changed or gone', () => {
  const mirror = new Mirror();
  const show = (parts, rows) => mirror.update({ parts, rows: Object.entries(rows) });
  expect(show({ a: 1, b: [] }, { x: 1, y: 2 })).toMatchObject({ isWhole: true, parts: { a: 1, b: [] } });
  expect(show({ a: 1, b: [] }, { x: 1, y: 2 })).toBeUndefined();
  expect(show({ a: 2, b: [] }, { y: 2, z: 3 })).toEqual({
    type: 'update',
    isWhole: false,
    parts: { a: 2 },
    rows: [
      ['z', 3],
      ['x', null],
    ],
  });
});

test.for([
  ['the stretch that it asks for', { list: 'a', from: 998, to: 1100, unfolded: [999] }, ['998', '999 whole']],
  ['nothing past the end', { list: 'a', from: 2000, to: 2050, unfolded: [] }, []],
  [
    'the end, if it asked of another list',
    { list: 'b', from: 0, to: 2, unfolded: [] },
    expect.arrayContaining(['975', '999']),
  ],
])('a page gets %s', ([, stretch, expected]) => {
  const rows = rowsOf({ id: 'a', count: 1000 }, stretch, (index, isWhole) => `${index}${isWhole ? ' whole' : ''}`);
  expect(rows.map(([, row]) => row)).toEqual(expected);
});

test('a page can name no command but a few, and cannot ask for a whole list', () => {
  const run = (command) => fromTeamPage.safeParse({ type: 'run', command }).success;
  expect(['addTask', 'allow', 'deleteTeam'].map(run)).toEqual([true, false, false]);
  const want = (to) => ({
    type: 'want',
    team: 't',
    filter: { unread: false, search: '' },
    stretch: { list: 'a', from: 0, to, unfolded: [] },
  });
  expect([500, 501].map((to) => fromInbox.safeParse(want(to)).success)).toEqual([true, false]);
});
