// Judges a bash command line, by every command in it, against a list of allowed prefixes.
import { commandsIn, lineOf } from './command-line';
import { READING_COMMANDS, readsWith } from './reading-commands';

function wordsOf(prefix: string): string[] | undefined {
  const commands = commandsIn(prefix);
  return commands?.length === 1 ? commands[0] : undefined;
}

function matches(command: string[], prefix: string[]): boolean {
  if (!prefix.every((word, index) => word === command[index])) return false;
  const text = lineOf(prefix);
  return !READING_COMMANDS.includes(text) || readsWith(text, command.slice(prefix.length));
}

/** The commands of `line` that no prefix matches, or `undefined` if the line is not certain. */
function unmatched(line: string, prefixes: string[]): string[][] | undefined {
  const parsed = prefixes.map(wordsOf).filter((words) => words !== undefined);
  return commandsIn(line)?.filter((command) => !parsed.some((prefix) => matches(command, prefix)));
}

/** Whether `text` is exactly one certain command. Any other prefix matches nothing. */
export const isPrefix = (text: string): boolean => wordsOf(text) !== undefined;

/**
 * Whether every command begins, word for word, with one of `prefixes`. One of `READING_COMMANDS` matches only while
 * it reads, and any other prefix whatever follows it.
 */
export const isAllowed = (line: string, prefixes: string[]): boolean => unmatched(line, prefixes)?.length === 0;

export const onlyReads = (line: string): boolean => isAllowed(line, READING_COMMANDS);

/** Beginnings that name a job, so that the words after them usually just say what to do it to. */
const JOBS = [
  /(npm|pnpm|yarn|bun) (test|run \w[\w:.-]*)/,
  /(npx )?(eslint|jest|mocha|prettier|tsc|vitest)/,
  /node --test/,
  /(python3? -m )?(mypy|pytest|ruff|unittest)/,
  /(cargo|dotnet|go) (build|check|clippy|fmt|test|vet)/,
  /make \w[\w.-]*/,
  /git (add|commit)/,
];
const JOB = new RegExp(`^(?:${JOBS.map(({ source }) => source).join('|')})(?= |$)`);

function prefixFor(command: string[]): string {
  const line = lineOf(command);
  return READING_COMMANDS.find((prefix) => matches(command, prefix.split(' '))) ?? JOB.exec(line)?.[0] ?? line;
}

/**
 * What to add to `prefixes` so that `line` is allowed, or `undefined` if it is not certain. A command that is not
 * known to have a sensible beginning is suggested whole.
 */
export function suggestPrefixes(line: string, prefixes: string[]): string[] | undefined {
  const commands = unmatched(line, prefixes);
  return commands && [...new Set(commands.map(prefixFor))];
}
