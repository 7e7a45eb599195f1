// A process whose goal is reviewed twice, and that kills itself after each kind of step of the first review.
import { givenOptions, say } from '../stress/processes.mjs';
import { openEngine } from '../support/engine.mjs';
import { call } from '../support/script.mjs';

const { root, storage, worktreeFolder, cuts } = givenOptions();

const STEPS = ['review-started', 'worktree-moving', 'call-started', 'review-ended'];

function dieOnce({ events = [] }) {
  const isReviewing = cuts.length > 0;
  const step = events.find(
    ({ type }) => STEPS.includes(type) && !cuts.includes(type) && (isReviewing || type === STEPS[0]),
  );
  if (!step) return;
  say(step.type);
  process.kill(process.pid, 'SIGKILL');
}

const LEAD = [
  call('write_file', { path: 'b', content: 'wrong\n' }),
  'It is written.',
  call('write_file', { path: 'b', content: 'right\n' }),
  'It is mended.',
];

/** The reviewer runs its command again if the outcome is unknown, and judges by what that prints. */
function script({ member, step, results: [result] }) {
  if (member === 'lead') return LEAD[step];
  if (!result?.output.endsWith('[exit code 0]')) return call('run_command', { command: 'touch scratch; cat b' });
  const met = result.output.startsWith('right');
  return call('submit_review', {
    requirements: [{ text: 'Write b', met, evidence: 'I read it.', path: 'b', line: 1 }],
  });
}

async function main() {
  const projectCommands = { setup: '', check: 'test -e b', copyFiles: [] };
  const settings = { permissions: 'auto', resume: 'always', review: 'goal', worktreeFolder, projectCommands };
  const engine = await openEngine({ root, storage, settings, script, listen: (muster) => muster.onChange(dieOnce) });
  const team = engine.teams.all()[0] ?? (await engine.goal('Write b'));
  await team.until(() => team.state.goals[0].report !== undefined);
  await engine.teams.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults);
}

void main();
