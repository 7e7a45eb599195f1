const TAIL_LINES = 10;
const TAIL_CHARS = 1000;

/** The end of a command's output, where a test runner puts its totals. */
export const tailOf = (output: string): string =>
  output.trimEnd().slice(-TAIL_CHARS).toWellFormed().split('\n').slice(-TAIL_LINES).join('\n');
