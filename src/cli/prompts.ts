// Asking on the terminal. Prompts are drawn on standard error, so that standard output can be piped.
import { setTimeout as delay } from 'node:timers/promises';
import { select, text, updateSettings } from '@clack/prompts';
import { ExpectedError } from '../expected-error';
import { oneLine, visible } from '../presentation/plain';

const CTRL_C = '\x03';
const CTRL_D = '\x04';
const TYPE_AHEAD_MS = 50;

// Ctrl+D closes a prompt's input, so no answer could come after it.
updateSettings({ aliases: { [CTRL_D]: 'cancel' } });

/** The user pressed Ctrl+C, Ctrl+D or Escape, the question is no longer pending, or there is no terminal to ask in. */
export class Dismissed extends ExpectedError {
  static override readonly className = 'Dismissed';

  constructor(message = 'Nothing was changed.') {
    super(message);
  }
}

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY && process.env.TERM !== 'dumb';

function answered<T extends string | number>(answer: T | symbol): T {
  if (typeof answer === 'symbol') throw new Dismissed();
  return answer;
}

export interface Choice<T> {
  label: string;
  value: T;
}

/** Discards keys that were pressed before the question appeared, so that they cannot answer it. */
async function dropTypeAhead(): Promise<void> {
  const { stdin } = process;
  function drop(keys: Buffer | string): void {
    if (keys.includes(CTRL_C)) process.emit('SIGINT');
  }
  stdin.setRawMode(true).on('data', drop).resume();
  await delay(TYPE_AHEAD_MS);
  stdin.off('data', drop).pause().setRawMode(false);
}

export async function choose<T>(message: string, choices: Choice<T>[], signal?: AbortSignal): Promise<T> {
  await dropTypeAhead();
  const options = choices.map(({ label }, value) => ({ label: oneLine(label, 200), value }));
  const chosen =
    choices[answered<number>(await select({ message: oneLine(message), options, signal, output: process.stderr }))];
  if (!chosen) throw new Dismissed();
  return chosen.value;
}

/** Returns only if the user says yes. */
export async function confirm(reasons: string, question: string): Promise<void> {
  if (!hasTerminal()) throw new Dismissed(`${reasons} Nothing was changed. Add --yes to go ahead anyway.`);
  process.stderr.write(`${visible(reasons)}\n`);
  const choices = [
    { label: 'No', value: false },
    { label: 'Yes', value: true },
  ];
  if (!(await choose(question, choices))) throw new Dismissed();
}

interface TextQuestion {
  message: string;
  initialValue?: string;
  /** Says what is wrong with an answer, if anything is. */
  problemWith?: (answer: string) => string | undefined;
}

export async function askText(
  { message, initialValue = '', problemWith }: TextQuestion,
  signal?: AbortSignal,
): Promise<string> {
  const answer = await text({
    message: oneLine(message, 300),
    initialValue: oneLine(initialValue, 1000),
    validate: (typed = '') => problemWith?.(typed.trim()),
    signal,
    output: process.stderr,
  });
  return answered<string>(answer).trim();
}
