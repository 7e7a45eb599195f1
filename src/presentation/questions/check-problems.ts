// The wording for a setup or check that fails on the files that the team started from.
import type { Blocked } from '../../sandbox/port';
import type { CheckProblem } from '../../team/merging/events';
import { problemText } from '../../team/merging/remarks';
import { allowable, isToken } from '../../team/merging/trial';
import { oneLine } from '../plain';
import type { Wording } from './question';

/** How much of the output is quoted. Show Output has the rest. */
const QUOTED = { lines: 8, chars: 800 };

const DEEDS: Record<Blocked['kind'], string> = {
  write: 'writing in',
  read: 'reading',
  hosts: 'reaching',
  variables: 'using the variable',
  socket: 'connecting to',
};

/** Never shortened, because the user must see everything that they are allowing. */
const deedsText = (blocked: Blocked[]): string =>
  blocked.map(({ kind, target }) => `${DEEDS[kind]} ${oneLine(target, Infinity)}`).join(', ');

const TOKEN_RISK = 'The setup runs install scripts that a member can change, so use a read-only token.';

/** Explains what the Allow button would allow. Empty if there is nothing to allow. */
export function allowingText(problem: CheckProblem): string {
  const tokens = allowable(problem).filter(isToken);
  const others = allowable(problem).filter((one) => !isToken(one));
  return [
    others.length > 0 && `You can allow ${deedsText(others)} for every sandboxed command in this workspace.`,
    tokens.length > 0 && `You can allow ${deedsText(tokens)} for the setup command only. ${TOKEN_RISK}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Names each blocked thing only once, so that the buttons stay in view in a narrow inbox. */
function blockedAdvice(problem: CheckProblem, blocked: Blocked[]): string[] {
  const isAllowable = ({ target }: Blocked): boolean => allowable(problem).some((one) => one.target === target);
  const others = blocked.filter((one) => !isAllowable(one));
  return [
    others.length > 0 ? `It was blocked from ${deedsText(others)}.` : '',
    others.some(isToken) ? 'Only the setup command can be given a token, so download packages in the setup.' : '',
    allowingText(problem),
    "Outside the sandbox, it would run the team's code with your rights.",
  ];
}

const PLACES = {
  inside: 'The command ran in the sandbox.',
  outside: 'The command ran outside the sandbox, as you chose, so the sandbox is not the cause.',
};

function advice({ step, cause, failingTests }: CheckProblem): string {
  const needs = 'Muster uses a fresh copy of your project, which has ignored files only if you chose to copy them.';
  if (cause === 'missing') return `Install it, or change the commands. ${needs}`;
  if (cause === 'timeout') return 'Raise muster.checkTimeout, or use a command that ends sooner.';
  if (failingTests) return 'If that is not expected, fix the cause and retry.';
  return step === 'setup' ? needs : `Muster cannot tell these failures from new ones. ${needs}`;
}

export const goingOnText = ({ failingTests }: CheckProblem): string =>
  failingTests
    ? 'Work that breaks no other test is merged and marked as unchecked.'
    : 'If you go on, work is merged and marked as unchecked until this problem is fixed.';

/** Identifies what the user was shown. A button carries it, because the next run may be blocked by something else. */
export const blockedKey = ({ step, blocked = [] }: CheckProblem): string => JSON.stringify([step, blocked]);

function buttonsFor(problem: CheckProblem): Wording['buttons'] {
  const usual: Wording['buttons'] = [
    { title: 'Show Output', command: 'muster.showCheckProblem' },
    { title: 'Retry', command: 'muster.retryTrial' },
    { title: 'Change Commands…', command: 'muster.changeCommands' },
    { title: 'Go On', command: 'muster.goOnUnchecked' },
  ];
  if (problem.sandbox === undefined) return usual;
  if (problem.sandbox === 'outside') return [...usual, { title: 'Back to the Sandbox', command: 'muster.useSandbox' }];
  const outside = { title: 'Run Outside the Sandbox', command: 'muster.runOutsideSandbox' } as const;
  if (!problem.blocked) return [...usual, outside];
  const allow = { title: 'Allow and Retry', command: 'muster.allowBlocked' } as const;
  return [...(allowable(problem).length > 0 ? [allow] : []), outside, ...usual];
}

export function problemWording(problem: CheckProblem): Wording {
  const { step, cause, command, output, failingTests, sandbox, blocked } = problem;
  const waiting = failingTests ? '' : 'Work that does not pass waits for your answer.';
  // The last line of a blocked command's output repeats what was blocked, for a model to read, so it is dropped.
  const lines = output.split('\n').slice(0, blocked ? -1 : undefined);
  const ending = lines.slice(-QUOTED.lines).join('\n').slice(-QUOTED.chars).toWellFormed();
  const next = blocked ? blockedAdvice(problem, blocked) : [advice(problem), sandbox && PLACES[sandbox], waiting];
  const title = problemText(problem);
  const key = ['check-problem', step, cause, command, failingTests && 'named', sandbox, blocked && blockedKey(problem)];
  return {
    key: key.filter(Boolean).join('-'),
    kind: ['check-problem', sandbox, allowable(problem).length > 0 && 'allowable'].filter(Boolean).join(' '),
    icon: 'beaker-stop',
    title,
    description: blocked && `blocked: ${deedsText(blocked)}`,
    sentence: [`${title}.`, ...next, goingOnText(problem)].filter(Boolean).join(' '),
    quote: `$ ${command}\n${failingTests?.slice(0, QUOTED.lines).join('\n') ?? ending}`,
    buttons: buttonsFor(problem),
    target: { text: blockedKey(problem) },
  };
}
