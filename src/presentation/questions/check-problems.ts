// How a setup or a check that does not succeed on the team's base is put to the user.
import type { CheckProblem } from '../../team/merging/events';
import { problemText } from '../../team/merging/remarks';
import type { Wording } from './question';

/** Show Output has the rest. */
const QUOTED = { lines: 8, chars: 800 };

function advice({ step, cause, failingTests }: CheckProblem): string {
  const needs = 'The command runs in a fresh copy, with only those ignored files that you have chosen to copy.';
  if (cause === 'missing') return `Install it, or change the commands. ${needs}`;
  if (cause === 'timeout') return 'Raise muster.checkTimeout, or use a command that ends sooner.';
  if (failingTests) return 'If that is not expected, mend the cause and retry.';
  return step === 'setup' ? needs : `Muster cannot tell these failures from new ones. ${needs}`;
}

export const goingOnText = ({ failingTests }: CheckProblem): string =>
  failingTests
    ? 'Work that breaks no other test merges as unchecked.'
    : 'If you go on, work merges as unchecked for as long as this lasts.';

export function problemWording(problem: CheckProblem): Wording {
  const { step, cause, command, output, failingTests } = problem;
  const waiting = failingTests ? '' : ' Work that does not pass waits for your answer.';
  const ending = output.split('\n').slice(-QUOTED.lines).join('\n').slice(-QUOTED.chars).toWellFormed();
  return {
    key: `check-problem-${step}-${cause}-${command}${failingTests ? '-named' : ''}`,
    kind: 'check-problem',
    icon: 'beaker-stop',
    title: problemText(problem),
    sentence: `${problemText(problem)}. ${advice(problem)}${waiting} ${goingOnText(problem)}`,
    quote: `$ ${command}\n${failingTests?.slice(0, QUOTED.lines).join('\n') ?? ending}`,
    buttons: [
      { title: 'Show Output', command: 'muster.showCheckProblem' },
      { title: 'Retry', command: 'muster.retryTrial' },
      { title: 'Change Commands…', command: 'muster.changeCommands' },
      { title: 'Go On', command: 'muster.goOnUnchecked' },
    ],
  };
}
