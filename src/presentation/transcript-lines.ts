// A member's transcript as lines for a terminal. Every escape sequence in them is Muster's own.
import type { ToolCall } from '../team/model/events';
import type { Entry, Message } from '../team/model/state';
import { titleOfCall } from '../tools/describe-call';
import { oneLine, visible } from './plain';
import { cyan, dim, red, yellow } from './terminal-styles';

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

export type Calls = Map<string, ToolCall>;

export const questionLines = ({ from, content, choices = [] }: Message): string[] => [
  '',
  yellow(`? ${from} asks you`),
  ...content
    .trim()
    .split(/\r?\n/)
    .map((line) => `  ${visible(line)}`),
  ...choices.map((choice, at) => `  ${at + 1}. ${oneLine(choice, 200)}`),
  '',
];

/**
 * The last lines that a running command has printed. A line that redraws itself, such as a progress bar, is shown in
 * its latest state.
 */
export function runningLines(call: ToolCall, output: string, columns: number): string[] {
  const lines = output.trim() ? output.trimEnd().split(/\r?\n/).slice(-RESULT_LINES) : [];
  const lastDrawn = (line: string): string => line.slice(line.lastIndexOf('\r') + 1);
  return [cyan(`● ${titleOfCall(call)}`), ...lines.map((line) => `  ${dim(oneLine(lastDrawn(line), columns - 4))}`)];
}

/**
 * `calls` holds the tool calls of earlier replies, and this entry's calls are added to it. A reply's text is left out,
 * because the caller streams it.
 */
export function linesOf(entry: Entry, calls: Calls, isTeamTool: (name: string) => boolean): string[] {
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
      for (const call of entry.calls) calls.set(call.id, call);
      return entry.isInterrupted ? [dim('· Interrupted')] : [];
    case 'result': {
      const call = calls.get(entry.call);
      const name = call?.name ?? '';
      // Team tools answer in JSON, which the tree and the inbox show better.
      const isShownElsewhere = name === 'read_file' || (isTeamTool(name) && entry.output.startsWith('{"'));
      const output = isShownElsewhere && !entry.failed ? [] : shorten(entry.output, RESULT_LINES);
      const title = cyan(`● ${call ? titleOfCall(call) : entry.call}`);
      return [title, ...output.map((line) => `  ${(entry.failed ? red : dim)(line)}`)];
    }
  }
}
