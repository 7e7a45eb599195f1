// All that the command prints. Text is made safe here, so that nothing a member wrote can act on the terminal.
import { styleText } from 'node:util';
import type { Log } from '../engine/ports/environment';
import { visible } from '../presentation/plain';
import { inCommandTerms } from './terms';

/** One line of `--json`. */
export type JsonLine = { type: string } & Record<string, unknown>;

export type Tone = 'bold' | 'dim' | 'green' | 'red' | 'yellow';

const PATCH_TONES: Partial<Record<string, Tone>> = { '+': 'green', '-': 'red', '@': 'dim', d: 'bold' };

/** One piece of output, both as JSON and as text. */
export interface Item {
  json: JsonLine;
  text: string;
  tone?: Tone;
}

/** JSON escapes the lower control characters itself, but not those that some terminals and line readers act on too. */
const jsonText = (line: JsonLine): string =>
  JSON.stringify(line).replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export function painted(stream: NodeJS.WriteStream, text: string, tone?: Tone): string {
  const hasColor = stream.isTTY && stream.hasColors() && !process.env.NO_COLOR;
  return tone && hasColor ? styleText(tone, visible(text), { validateStream: false }) : visible(text);
}

/** Text that a member wrote is indented, so that none of its lines can pass for one of Muster's. */
export const quoted = (text: string): string => text.trimEnd().replace(/(?<=^|\n)(?!\r?\n)/g, '    ');

export function columns(rows: string[][]): string {
  const widthOf = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
  const widths = rows[0]?.map((_, index) => widthOf(index)) ?? [];
  const lineOf = (row: string[]): string => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ');
  return rows.map((row) => lineOf(row).trimEnd()).join('\n');
}

/** Results go to standard output and progress to standard error. With `--json`, both go to standard output. */
export class Output {
  private held?: (() => void)[];
  private hasResult = false;

  constructor(readonly isJson: boolean) {}

  print(item: Item): void {
    this.hasResult ||= item.json.type === 'result';
    this.write(process.stdout, item);
  }

  /** A pipe or a file gets the bytes as they are, for `git apply`. */
  printPatch(json: JsonLine, patch: Buffer): void {
    if (this.isJson) this.print({ json, text: '' });
    else if (!process.stdout.isTTY) process.stdout.write(patch);
    else {
      for (const line of patch.toString().split(/\r?\n/).slice(0, -1))
        process.stdout.write(`${painted(process.stdout, line, PATCH_TONES[line.charAt(0)])}\n`);
    }
  }

  progress(item: Item): void {
    // A reply may still come in after the team was paused, and a program takes the last line for the result.
    if (this.hasResult && item.json.type === 'progress') return;
    this.write(process.stderr, item);
  }

  notice(text: string): void {
    this.progress({ json: { type: 'notice', text }, text });
  }

  warn(text: string): void {
    this.progress({ json: { type: 'warning', text }, text: `warning: ${text}`, tone: 'yellow' });
  }

  /** Buffers all output while `prompt` is using the terminal. */
  async holdDuring<T>(prompt: () => Promise<T>): Promise<T> {
    const held: (() => void)[] = (this.held = []);
    try {
      return await prompt();
    } finally {
      this.held = undefined;
      for (const write of held) write();
    }
  }

  private write(stream: NodeJS.WriteStream, item: Item): void {
    if (this.held) this.held.push(() => this.write(stream, item));
    else if (this.isJson) process.stdout.write(`${jsonText(item.json)}\n`);
    else if (item.text) stream.write(`${painted(stream, item.text, item.tone)}\n`);
  }
}

export const logTo = (output: Output): Log => ({
  info: (text) => output.notice(inCommandTerms(text)),
  warn: (text) => output.warn(inCommandTerms(text)),
  error: (error) => output.warn(typeof error === 'string' ? error : (error.stack ?? error.message)),
});
