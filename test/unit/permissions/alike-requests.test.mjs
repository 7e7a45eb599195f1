import { expect, test } from 'vitest';
import { allowRequest } from '../../../src/app/user-actions/answers';
import { questionsOf } from '../../../src/presentation/questions';
import { idsIn } from '../../../src/presentation/questions/alike-requests';
import { fitsOneLine } from '../../../src/presentation/questions/approvals';
import { eventually, startWorker } from '../workspace/worker.mjs';

async function asking(commands) {
  const worker = await startWorker({ permissions: 'edit' });
  for (const [index, [name, command]] of Object.entries(commands).entries()) {
    await worker.order('run_command', { command }, name);
    await worker.approvals(index + 1);
  }
  return { worker, questions: questionsOf(worker.rig.team) };
}

test('the same command of several members is one question, and one answer runs each', async () => {
  const { worker, questions } = await asking({ ann: 'echo x >> log', bob: 'echo y >> log', cy: 'echo x >> log' });
  expect(questions.map(({ brief, quote }) => [brief, quote])).toEqual([
    ['ann and cy ask to run a command', 'echo x >> log'],
    ['bob asks to run a command', 'echo y >> log'],
  ]);
  await allowRequest(worker.rig.team, idsIn(questions[0].target));
  await eventually(() => worker.has('log') && worker.read('log')).toBe('x\nx\n');
  expect(await worker.approvals(1)).toMatchObject([{ member: 'bob' }]);
});

test('what takes no room or only looks like a space is spelled out', async () => {
  const { questions } = await asking({ ann: 'echo a\u200b\u00a0#\u202e\u{e0041}\r\n\techo é' });
  expect(questions[0].quote).toBe('echo a\\u{200b}\\u{a0}#\\u{202e}\\u{e0041}\\u{d}\n\techo é');
});

test.for([
  ['npm test', true],
  ['true\nrm a', false],
  [`echo ${'a'.repeat(100)}`, false],
])('a row of the tree shows all of %j: %s', ([subject, fits]) => {
  expect(fitsOneLine([{ kind: 'command', subject }])).toBe(fits);
});
