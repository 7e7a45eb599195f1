// A bug in the command or in the background process says that it is one.
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { commandIn, startProject } from '../../support/command.mjs';

const SAYS_SO = expect.stringContaining('This is a bug in Muster');

test('an error that nothing catches ends the command with a marked line, after its stack', async () => {
  const [node, program] = commandIn(inject('commandDist'));
  const bug = 'data:text/javascript,process.on("SIGUSR2", () => void Promise.reject(new TypeError("oops")))';
  const project = await startProject({
    command: [node, '--import', bug, program],
    script: () => new Promise(() => undefined),
  });
  const running = project.start('run', 'add b', '--json');
  await project.model.request(() => true);
  running.child.kill('SIGUSR2');
  const { code, stdout } = await running.ended;
  const lines = stdout.trimEnd().split('\n');
  expect(code).toBe(1);
  expect(lines.slice(-2).map((line) => JSON.parse(line))).toMatchObject([
    { type: 'warning', text: expect.stringMatching(/TypeError: oops\n +at /) },
    { type: 'error', internal: true, message: SAYS_SO },
  ]);
});

test('the background process marks a bug in its receipt, and logs the stack', async () => {
  const command = [process.execPath, join(inject('commandDist'), 'background.program.js')];
  const { code, stdout, stderr } = await (await startProject({ command })).run();
  expect([code, JSON.parse(stdout)]).toEqual([1, { problem: SAYS_SO, internal: true }]);
  expect(stderr).toMatch(/SyntaxError.*\n +at /);
});
