// The eval's own yardsticks. No real model takes part.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkOut, readCase } from '../eval/case.mjs';
import { figuresOf, withMeter } from '../eval/meter.mjs';
import { MODES, REVIEW_ONLY } from '../eval/modes.mjs';
import { runCase } from '../eval/run-case.mjs';
import { modelInfo } from '../support/engine.mjs';
import { commitAll, git, initRepository, writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { sandboxRuntime } from '../support/sandbox.mjs';
import { call, partsOf, readRequest, usage } from '../support/script.mjs';

function portOf(reply) {
  const info = modelInfo('test/scripted');
  async function* stream(request) {
    yield* partsOf(reply(request));
  }
  return { list: async () => [info], open: async () => ({ info, stream }) };
}

/** The repository's latest commit has the solution, and the case starts before it. */
function caseWith(fields) {
  const repository = initRepository(scratchFolder({ 'answer.txt': 'wrong\n' }));
  const base = git(repository, 'rev-parse', 'HEAD');
  writeFiles(repository, { 'answer.txt': 'right\n' });
  commitAll(repository, 'the solution');
  const written = { repository, base, goal: 'Correct the answer.', check: 'test -s answer.txt', ...fields };
  const patch = `${git(repository, 'diff', base)}\n`;
  return readCase(scratchFolder({ 'case.json': JSON.stringify(written), 'right.txt': 'right\n', 'a.patch': patch }));
}

const hiddenTests = 'cmp answer.txt "$CASE_FOLDER/right.txt"';

async function run(theCase, mode, script) {
  const models = portOf((request) => script(readRequest(request)));
  const counts = { requests: 20, seconds: 60, parallel: 2, attempts: 2 };
  return runCase(theCase, mode, { ...counts, models, runtime: await sandboxRuntime() });
}

const writing = (content) => (seen) =>
  seen.step === 0 ? call('run_command', { command: `echo ${content} > answer.txt` }) : 'Done.';

describe('a case', () => {
  test('is checked out without the commits after its base', () => {
    const root = scratchFolder();
    checkOut(caseWith({ hiddenTests }), root);
    expect(git(root, 'cat-file', '--batch-all-objects', '--batch')).not.toMatch(/the solution|right/);
  });

  test('that cannot be used is refused with its file and the cause', () => {
    const folder = scratchFolder({ 'case.json': '{ "repository": ".", "base": "main", "hiddenTests": "true" }' });
    expect(() => readCase(folder)).toThrow(join(folder, 'case.json'));
    expect(() => readCase(folder)).toThrow(/at goal/);
  });

  test.each([
    { mode: 'alone', content: 'right', solved: true },
    { mode: 'lead', content: 'right', solved: true },
    { mode: 'lead', content: 'nearly', solved: false },
  ])('in the mode $mode is judged by its hidden tests: $solved', async ({ mode, content, solved }) => {
    const result = await run(caseWith({ hiddenTests }), MODES[mode], writing(content));
    expect(result).toMatchObject({ solved, ending: 'done', requests: 2, estimatedRequests: 2, reviews: [] });
  });

  test('with a change has only its review made by the model', async () => {
    const findings = [{ path: 'answer.txt', line: 1, text: 'It is not right.', blocking: true }];
    const requirements = [{ text: 'Correct it', met: true, evidence: 'Line 1' }];
    const review = () => call('submit_review', { requirements, findings });
    const result = await run(caseWith({ change: 'a.patch' }), REVIEW_ONLY, review);
    expect(result.transcript).toContain('+right');
    expect(result.reviews).toMatchObject([{ findings: [{ text: 'It is not right.', isBlocking: true }] }]);
    expect(result).toMatchObject({ requests: 1, reviewTokens: result.tokens });
  });
});

test('the meter counts repeated prefixes, and only the longest of the chains that run side by side', async () => {
  const { port, answered } = withMeter(portOf(({ output }) => usage(100, output)));
  const model = await port.open('test/scripted');
  const results = { role: 'results', results: [] };
  async function ask(member, output, ...later) {
    const messages = [{ role: 'user', text: `Your name is ${member}.` }, ...later];
    for await (const part of model.stream({ tools: [], messages, output })) expect(part.kind).toBe('usage');
  }

  await ask('lead', 10);
  await Promise.all([ask('ann', 20), ask('bob', 5)]);
  await ask('ann', 20, results);
  await ask('bob', 30, results);
  await ask('lead', 1, { role: 'user', text: 'All is merged.' });

  expect(figuresOf(answered)).toMatchObject({
    requests: 6,
    tokens: 686,
    outputTokens: 86,
    criticalRequests: 4,
    criticalOutput: 51,
    estimatedRequests: 0,
  });
  expect(answered.map(({ repeated }) => repeated)).toEqual([0, 5, 5, 59, 59, 54]);
});
