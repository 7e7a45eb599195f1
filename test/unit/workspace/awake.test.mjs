import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sleepAwake } from '../../../src/workspace/sleep-awake';

test('time in which the machine sleeps does not use a timeout up', async () => {
  const ended = [];
  const timeouts = [sleepAwake(2400).then(() => ended.push('awake')), setTimeout(2450).then(() => ended.push('plain'))];
  // To a timer, a thread that is blocked is a machine that sleeps.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
  await Promise.all(timeouts);
  expect(ended).toEqual(['plain', 'awake']);
});
