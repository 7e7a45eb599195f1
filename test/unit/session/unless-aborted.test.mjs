import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { unlessAborted } from '../../../src/engine/bounded-waits';

test('work that never ends leaves no listener on its signal, whenever that aborts', async () => {
  const aborter = new AbortController();
  const endless = () => unlessAborted(new Promise(() => {}), aborter.signal);
  const begunBefore = endless();
  aborter.abort();
  const outcomes = await Promise.allSettled([begunBefore, endless()]);

  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(getEventListeners(aborter.signal, 'abort')).toEqual([]);
});
