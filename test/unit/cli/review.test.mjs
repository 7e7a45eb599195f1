import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, startProject, write } from '../../support/command.mjs';
import { call } from '../../support/script.mjs';

test('a blocking finding that is left is printed, is in the JSON, and keeps --apply from writing', async () => {
  const lead = calls(write('b.txt', 'b\n'));
  const requirements = [{ text: 'add b', met: true, evidence: 'b.txt' }];
  const findings = [{ path: 'b.txt', line: 1, text: 'It is \u001b[2Jwrong.', blocking: true }];
  const script = (seen) => (seen.member === 'lead' ? lead(seen) : call('submit_review', { requirements, findings }));
  const project = await startProject({ script });

  const { code, lines, result } = await project.json('run', 'add b', '--check', 'true', '--review', 'goal', '--apply');
  expect([code, existsSync(join(project.root, 'b.txt'))]).toEqual([4, false]);
  expect(result.review).toMatchObject({ status: 'blocked', requirements, findings });
  expect(lines.map(({ text }) => text)).toContain(
    'The review of the change has 1 blocking finding, so the work goes back',
  );

  const [status, apply, bad] = await Promise.all([
    project.run('status'),
    project.run('apply'),
    project.run('run', 'add c', '--review', 'always'),
  ]);
  expect(status.stdout).toMatch(/Blocking findings of the review:\s+b\.txt:1: It is \\u\{1b\}\[2Jwrong\./);
  expect(apply.screen).toContain('1 blocking finding');
  expect([bad.code, bad.stderr]).toEqual([2, expect.stringContaining('goal, task, off')]);
});
