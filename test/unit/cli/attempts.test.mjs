import { expect, test } from 'vitest';
import { attempting, preferring, scriptOf } from '../../support/attempts.mjs';
import { startProject, write } from '../../support/command.mjs';
import { git } from '../../support/repository.mjs';

test('attempts run on the models of a list, and another than the chosen one is read, taken and applied', async () => {
  const attempts = [attempting(write('one.txt', 'fair\n')), attempting(write('two.txt', 'good\n'))];
  const project = await startProject({ script: scriptOf(attempts, { judge: preferring('good') }) });
  project.setSettings({ 'muster.defaultModel': undefined });
  const { code, result } = await project.json(
    'run',
    'add it',
    '--attempts',
    'openai/a,openai/b',
    '--check',
    'true',
    '--apply',
  );
  expect([code, result.files]).toEqual([0, ['two.txt']]);
  expect(result.attempts).toMatchObject([
    { model: 'openai/a', status: 'not-chosen', verdict: { outcome: 'passed' }, spend: { requests: 2 } },
    { model: 'openai/b', status: 'chosen', assessment: 'It does it all.' },
  ]);

  const [status, diff] = await Promise.all([project.run('status'), project.run('diff', '--attempt', '1')]);
  expect(status.stdout).toMatch(/attempt-1 +openai\/a +not chosen, check passed +2 requests[^]*It misses a case/);
  expect(diff.stdout).toMatch(/one.txt[^]*\+fair\n$/);
  expect(await project.run('take', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('"muster undo"') });
  await project.run('undo');
  expect((await project.run('take', '1', '--apply')).code).toBe(0);
  expect(git(project.root, 'status', '--short')).toBe('?? one.txt');
});

test('the command fails if no attempt passes, and refuses a wrong number before it reads the goal', async () => {
  const project = await startProject({ script: attempting([]) });
  const [none, wrong] = await Promise.all([
    project.run('run', 'add it', '--attempts', '2'),
    project.start('run', '-', '--attempts', '5').ended,
  ]);
  expect(none).toMatchObject({ code: 1, stdout: expect.stringContaining('None of the 2 attempts') });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('Ask for 2 to 4 attempts, not 5') });
});
