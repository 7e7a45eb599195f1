// What a tool's plain-text result means.

export const isUnknown = ({ output }) => output.startsWith('Outcome unknown');

export const isError = (result) => isUnknown(result) || /^[A-Z_]+: /.test(result.output);

/** `passed` is undefined for a command that did not run to its end. `summary` claims no more than the output shows. */
export function judgeCommand(command, result) {
  const code = /\[exit code (\d+)\]\s*$/.exec(result.output)?.[1];
  if (code !== undefined) {
    const passed = code === '0';
    return { passed, summary: `\`${command}\` ${passed ? 'passed' : `failed with exit code ${code}`}.` };
  }
  const why = isUnknown(result)
    ? 'was cut off, so its outcome is unknown. It was not run again.'
    : `gave no result. ${result.output
        .trim()
        .split('\n')
        .at(isError(result) ? 0 : -1)}`;
  return { summary: `Unchecked: \`${command}\` ${why}` };
}
