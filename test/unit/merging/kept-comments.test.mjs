import { expect, test } from 'vitest';
import { commentsOn, keepComment } from '../../../src/app/kept-comments';
import { discardChange } from '../../../src/app/user-actions/result';
import { run, withChange } from './workshop.mjs';

test('comments move with their lines, whether those are kept, rewritten or removed, until the change is gone', async () => {
  const shop = await withChange([run('printf "a\\nb\\nc\\nd\\ne\\nf\\n" > list')]);
  const { muster, team } = shop;
  const place = () => ({ path: 'list', isBefore: false, revision: shop.state.result.tip });
  for (const line of [1, 2, 3, 5, 6])
    await keepComment(muster, team.id, { ...place(), line }, { text: '?', label: '' });
  await shop.deliver('bob', run('printf "a\\nnew\\nnew\\nb\\nC\\nd\\nf\\nlast\\n" > list'));
  await shop.rest();

  expect((await commentsOn(muster, team, place())).map(({ line }) => line)).toEqual([1, 4, 5, 6, 7]);
  expect(await commentsOn(muster, team, { ...place(), isBefore: true })).toEqual([]);
  await discardChange(muster, team);
  expect(await commentsOn(muster, team, place())).toEqual([]);
});
