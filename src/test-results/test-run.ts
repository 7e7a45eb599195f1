// What the reader of each format gives, and what those readers share.

export type Outcome = 'passed' | 'failed' | 'skipped';

export interface Test {
  name: string;
  outcome: Outcome;
}

/** One run of one test runner. */
export interface TestRun {
  /** In the runner's order. A file that could not be loaded or built is a failed test of that name. */
  tests: Test[];
  isComplete: boolean;
  /** Absent if the runner does not tell. */
  passedCount?: number;
  /** Files whose passing tests this run only counted, though another run of the same command may name them. */
  countedFiles?: string[];
}

/** Finds the runs of one format among lines that may hold anything else too. */
export type Reader = (lines: string[]) => TestRun[];

/** Stands between the names of a file, its suites and a test. */
export const SEPARATOR = ' > ';

export const nameOf = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(SEPARATOR);

export const countOf = (tests: Test[], outcome: Outcome): number =>
  tests.filter((test) => test.outcome === outcome).length;

/** The number before `word` in a summary such as "2 failed, 3 passed". */
export const numberOf = (word: string, summary = ''): number =>
  Number(new RegExp(`\\b(\\d+) ${word}\\b`).exec(summary)?.[1] ?? 0);

/** Cuts `lines` after each one that fits `last`. What follows the last of them is a part too. */
export function splitAfter(lines: string[], last: RegExp): string[][] {
  const ends = lines.flatMap((line, at) => (last.test(line) ? [at + 1] : []));
  return [0, ...ends].map((start, at) => lines.slice(start, ends[at]));
}

/** Cuts `lines` before each one that fits `first`. What precedes the first of them is left out. */
export function splitBefore(lines: string[], first: RegExp): string[][] {
  const starts = lines.flatMap((line, at) => (first.test(line) ? [at] : []));
  return starts.map((start, at) => lines.slice(start, starts[at + 1]));
}

/**
 * Jest and Vitest print a test once for each of its errors. Only their failure count distinguishes that from several
 * tests with the same name.
 */
export function failuresOf(names: string[], counted: number): Test[] {
  const distinct = [...new Set(names)];
  return (distinct.length === counted ? distinct : names).map((name) => ({ name, outcome: 'failed' }));
}
