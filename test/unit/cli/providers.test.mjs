// What the command shows and does while a provider fails.
import { expect, test } from 'vitest';
import { startProject } from '../../support/command.mjs';
import { sendEvents, sendJson, startEndpoint } from '../../support/endpoint-server.mjs';

const reply = (delta, reason) => [{ choices: [{ index: 0, delta, finish_reason: reason }] }];
const DONE = reply({ content: 'All done.' }, 'stop');

function projectOn(url, settings) {
  const models = { main: { contextTokens: 100_000 }, spare: { contextTokens: 100_000 } };
  const endpoints = { local: { api: 'openai', url, models } };
  return startProject({
    settings: { 'muster.endpoints': endpoints, 'muster.defaultModel': 'local/main', ...settings },
  });
}

/** Its model `main` fails with `status` and `Retry-After` while `failing.now` is true. Its model `spare` never does. */
async function projectWith(status, seconds, settings) {
  const failing = { now: true };
  const { url } = await startEndpoint(({ body }, response) =>
    body.model === 'main' && failing.now
      ? sendJson(response, { error: { message: 'Not now' } }, status, { 'retry-after': String(seconds) })
      : sendEvents(response, DONE),
  );
  const project = await projectOn(url, settings);
  return { project, failing };
}

test('run and status show the failure and the next try, and resume tries at once', async () => {
  const { project, failing } = await projectWith(500, 600);
  const told = /local\/main failed \(HTTP 500: Not now\)\. The next try is at \d\d:\d\d:\d\d\./;
  const running = project.start('run', 'answer');
  await running.shows('The next try is at');
  expect(running.screen()).toMatch(told);
  const { stdout } = await project.run('status');
  expect(stdout).toMatch(told);
  expect(stdout).toContain('waiting for a retry');
  failing.now = false;
  expect((await project.json('resume')).result).toMatchObject({ status: 'done', report: 'All done.' });
});

test('with no terminal, run leaves a reset that is days away, and a fallback model gets past it', async () => {
  const { project } = await projectWith(429, 3 * 86_400);
  const { code, result } = await project.json('run', 'answer');
  expect([code, result.waiting]).toMatchObject([3, [{ text: expect.stringContaining('paused until its reset') }]]);

  const spared = await projectWith(429, 3 * 86_400, { 'muster.fallbackModels': ['spare'] });
  expect((await spared.project.json('run', 'answer')).result.report).toContain('Muster moved lead to local/spare');
});

test('with no terminal, run waits for a reset that is near, and a signal makes that a pause that stays', async () => {
  const { project } = await projectWith(429, 3600);
  const running = project.start('run', 'answer');
  await running.shows('paused until its reset');
  expect((await project.run('status')).stdout).toContain('resumes by itself');
  expect(running.child.exitCode).toBeNull();
  running.child.kill('SIGINT');
  expect(await running.ended).toMatchObject({ code: 3, stdout: expect.stringContaining('is paused.') });
});

test('a goal gets past a call that is cut, an empty reply and a report that is cut', async () => {
  const half = { name: 'write_file', arguments: '{"path":"b.txt","content":"ha' };
  const replies = [
    reply({ tool_calls: [{ index: 0, id: 'one', type: 'function', function: half }] }, 'length'),
    reply({ content: '' }, 'stop'),
    reply({ content: 'I gave ' }, 'length'),
    reply({ content: 'up.' }, 'stop'),
  ];
  const { url, requests } = await startEndpoint((_, response, index) => sendEvents(response, replies[index]));
  const { result } = await (await projectOn(url)).json('run', 'write b');
  expect(result).toMatchObject({ report: 'I gave up.', files: [] });
  const { messages } = requests[1].body;
  expect(JSON.stringify(messages.at(-1))).toContain('inside a call of write_file, which was not run');
  // Servers parse the calls in a history, and refuse one whose arguments are no object.
  expect(JSON.parse(messages.at(-3).tool_calls[0].function.arguments)).toBeTypeOf('object');
});

test('on a terminal, the question on a reset offers Retry Now', async () => {
  const { project, failing } = await projectWith(429, 3600);
  const terminal = project.startOnTerminal('run', 'answer');
  await terminal.shows('Retry Now');
  await terminal.shows('Leave It for Later');
  failing.now = false;
  terminal.type('\r');
  expect((await terminal.ended).screen).toContain('All done.');
});
