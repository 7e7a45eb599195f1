/** A text as `read_file` shows it. */
export const numbered = (text, first = 1) =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => `${first + index}\t${line}`)
    .join('\n');

/** The text that `read_file` has shown, with a line end after each line. */
export const unnumbered = (output) => `${output.replace(/^\d+\t/gm, '')}\n`;
