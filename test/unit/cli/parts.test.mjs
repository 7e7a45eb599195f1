import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProject, write } from '../../support/command.mjs';

test("apply takes files and folders, and runs the team's check on only those", async () => {
  const steps = [[write('user', ''), write('lib/one', '1'), write('.envrc', 'x')].flat(), 'Done.'];
  const project = await startProject({ script: ({ step }) => steps[step] });
  const isThere = (path) => existsSync(join(project.root, path));
  await project.run('run', 'add them', '--check', 'test ! -e user || cat lib/one');

  expect(await project.run('apply', 'usr')).toMatchObject({ code: 2, stderr: expect.stringContaining('at "usr"') });
  expect((await project.run('apply', 'user')).stderr).toMatch(/lib\/one: No such file[^]*The check failed/);
  expect((await project.run('apply', '.envrc', '--yes')).stderr).toMatch(/"muster apply --confirm \w+ \.envrc"/);
  expect((await project.json('apply', './lib/')).result).toMatchObject({ files: 1, outcome: 'passed', left: 2 });
  expect(['lib/one', 'user', '.envrc'].map(isThere)).toEqual([true, false, false]);
});
