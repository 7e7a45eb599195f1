// Models write `\n`. A file keeps the line ends that it has.

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** `text` with the line end that `example` uses most. */
export function withLineEndsOf(example: string, text: string): string {
  const crlf = example.split('\r\n').length - 1;
  const all = example.split('\n').length - 1;
  return crlf * 2 > all ? withLf(text).replaceAll('\n', '\r\n') : withLf(text);
}
