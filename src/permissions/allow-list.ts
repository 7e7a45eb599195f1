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

/** The commands of `line` that no prefix matches, or `undefined` if `commandsIn` cannot tell what the line runs. */
function unmatched(line: string, prefixes: string[]): string[][] | undefined {
  const parsed = prefixes.map(wordsOf).filter((words) => words !== undefined);
  return commandsIn(line)?.filter((command) => !parsed.some((prefix) => matches(command, prefix)));
}

/** Whether `text` is exactly one command that `commandsIn` understands. Any other prefix matches nothing. */
export const isPrefix = (text: string): boolean => wordsOf(text) !== undefined;

/**
 * Whether every command begins, word for word, with one of `prefixes`. A prefix in `READING_COMMANDS` matches only with
 * arguments that keep it read-only. Any other prefix matches with any arguments.
 */
export const isAllowed = (line: string, prefixes: string[]): boolean => unmatched(line, prefixes)?.length === 0;

export const onlyReads = (line: string): boolean => isAllowed(line, READING_COMMANDS);

/** Prefixes that fix what a command does, so that the remaining words usually only name its targets. */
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
 * The prefixes to add so that `line` is allowed, or `undefined` if `commandsIn` cannot tell what it runs. A command
 * with no known safe prefix is suggested in full.
 */
export function suggestPrefixes(line: string, prefixes: string[]): string[] | undefined {
  const commands = unmatched(line, prefixes);
  return commands && [...new Set(commands.map(prefixFor))];
}
