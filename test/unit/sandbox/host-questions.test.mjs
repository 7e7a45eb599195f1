import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { HostQuestions } from '../../../src/sandbox/host-questions';

test("a command's time limit waits for the user's answer on its hosts, and then runs out", async () => {
  let answer;
  const asked = [];
  const askAboutHosts = (hosts) => (asked.push(hosts), new Promise((resolve) => (answer = resolve)));
  const questions = new HostQuestions(() => ({ askAboutHosts }));
  const limit = questions.sleep(1).then(() => 'timed out');
  const reached = Promise.all(['a.test', 'b.test'].map((host) => questions.mayReach(host)));

  await expect.poll(() => asked).toEqual([['a.test', 'b.test']]);
  expect(await Promise.race([limit, setTimeout(10, 'waiting')])).toBe('waiting');
  answer(['b.test']);
  expect([await reached, await limit]).toEqual([[false, true], 'timed out']);
});
