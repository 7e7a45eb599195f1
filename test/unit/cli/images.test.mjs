import { expect, test } from 'vitest';
import { startProject } from '../../support/command.mjs';
import { png } from '../../support/images.mjs';
import { writeFiles } from '../../support/repository.mjs';

test('--image gives images with the goal, and one that is none is bad usage', async () => {
  const project = await startProject();
  writeFiles(project.root, { 'a.png': png(1), 'b.png': png(2), 'c.png': 'text' });
  for (const [file, cause] of [
    ['c.png', 'is not a PNG'],
    ['none.png', 'ENOENT'],
  ])
    expect(await project.run('run', 'build', '--image', file)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  expect(project.model.requests).toEqual([]);

  await project.run('run', 'build', '-i', 'a.png', '--image', 'b.png', '--check', '');
  const sent = JSON.stringify(project.model.requests[0]);
  for (const shade of [1, 2]) expect(sent).toContain(png(shade).toString('base64'));
});
