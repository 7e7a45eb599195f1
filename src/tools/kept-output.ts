// What is cut from a result is kept in a file that the member can read and search.
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../team/model/refusal';
import { known } from '../team/model/state';
import { outputFolderOf, saveOutput } from '../workspace/output-files';
import type { Call } from './tool';

/**
 * For long output, this much is kept from the start and from the end. Together they fit in a file that `read_file` can
 * read.
 */
const HALF_CHARS = 1_500_000;

export const keptOutputFolder = ({ team, env }: Call): string => outputFolderOf(env.settings().worktreeFolder, team.id);

/** Gathers a call's output as it comes. */
export class KeptOutput {
  private head = '';
  private tail = '';
  private length = 0;

  constructor(private readonly call: Call) {}

  readonly add = (text: string): void => {
    const room = HALF_CHARS - this.head.length;
    this.length += text.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * HALF_CHARS) this.tail = this.tail.slice(-HALF_CHARS);
  };

  /**
   * Writes the file, and returns a sentence that says where it is. It never rejects, so a failed write does not lose
   * the result.
   */
  async save(): Promise<string> {
    const { call, head } = this;
    const tail = this.tail.slice(-HALF_CHARS);
    const dropped = this.length - head.length - tail.length;
    const gap = dropped > 0 ? `\n[${dropped} characters were not kept.]\n` : '';
    const file = join(keptOutputFolder(call), `${known(call.open, 'the call').id}.txt`);
    return saveOutput(file, stripVTControlCharacters(head + gap + tail).toWellFormed()).then(
      () => `Read or search ${dropped > 0 ? 'more' : 'all'} of it in ${file}`,
      (error: unknown) => `The rest could not be kept: ${messageOf(error)}`,
    );
  }

  /** If the command's report was cut, this puts a note before it that says where the full output is. */
  async noteIfCut(report: string): Promise<string> {
    return /^\[\d+ characters were cut here\.\]$/m.test(report) ? `[${await this.save()}]\n${report}` : report;
  }
}

export function keep(call: Call, text: string): Promise<string> {
  const output = new KeptOutput(call);
  output.add(text);
  return output.save();
}

/** The first `chars` characters, and where to find the rest. */
export async function cutAndKeep(call: Call, text: string, chars: number): Promise<string> {
  if (text.length <= chars) return text;
  const shown = text.slice(0, chars).toWellFormed();
  return `${shown}\n[Cut here, in line ${shown.split('\n').length}. ${await keep(call, text)}]`;
}
