// A member's transcript as lines for a terminal. Every escape sequence in them is Muster's own.
import type { Entry } from '../team/model/state';
import { titleOfCall } from '../tools/describe-call';
import { visible } from './plain';

const styled = (code: number) => (text: string) => `\x1b[${code}m${visible(text)}\x1b[0m`;
export const dim = styled(2);
export const red = styled(31);
const cyan = styled(36);
const yellow = styled(33);

const MAIL_LINES = 40;
const RESULT_LINES = 6;
const LINE_CHARS = 400;

/** The first and last lines of a text: a command's output ends with what matters most. */
function shorten(text: string, most: number): string[] {
  const lines = text.trimEnd().split(/\r?\n/);
  const gap = `… ${lines.length - most} more lines`;
  const kept = lines.length > most + 1 ? [...lines.slice(0, most / 2), gap, ...lines.slice(-most / 2)] : lines;
  return kept.map((line) => (line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS).toWellFormed()}…` : line));
}

/** `calls` holds what earlier replies called, and learns this entry's. A reply's text is left to the caller, who streams it. */
export function linesOf(entry: Entry, calls: Map<string, string>): string[] {
  switch (entry.kind) {
    case 'briefing':
      return [];
    case 'summary':
      return [dim('· Its context was compacted. The whole transcript is kept.')];
    case 'mail':
      return entry.messages.flatMap(({ from, content }) => [
        '',
        yellow(`✉ from ${from}`),
        ...shorten(content, MAIL_LINES).map((line) => `  ${visible(line)}`),
        '',
      ]);
    case 'reply':
      for (const call of entry.calls) calls.set(call.id, titleOfCall(call));
      return [];
    case 'result': {
      const call = calls.get(entry.call) ?? entry.call;
      // Team tools answer in JSON, which the tree and the inbox show better.
      const output =
        entry.output.startsWith('{"') || (call.startsWith('read_file') && !entry.failed)
          ? []
          : shorten(entry.output, RESULT_LINES);
      return [cyan(`● ${call}`), ...output.map((line) => (entry.failed ? red : dim)(`  ${line}`))];
    }
  }
}
