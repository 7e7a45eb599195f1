import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProject, write } from '../../support/command.mjs';

test('a file that grants power is applied only by naming the change that holds it', async () => {
  const steps = [write('.envrc', 'one'), 'First.', write('.envrc', 'two'), 'Second.'];
  const project = await startProject({ script: ({ step }) => steps[step] });
  const first = await project.json('run', 'add it', '--check', 'true', '--apply', '--yes');
  expect(first).toMatchObject({ code: 3, result: { outcome: 'passed', applied: false, powerful: ['.envrc'] } });

  const { stderr } = await project.run('diff');
  expect(stderr).toContain('.envrc can run when a shell enters the folder');
  const [, seen] = /apply --confirm (\w+)/.exec(stderr);
  await project.run('resume', 'change it');
  expect(await project.run('apply', '--confirm', seen, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`does not have the id "${seen}"`),
  });
  expect(existsSync(join(project.root, '.envrc'))).toBe(false);

  const { result } = await project.json('diff');
  expect((await project.run('apply', '--confirm', result.change)).stdout).toContain('to 1 file');
});
