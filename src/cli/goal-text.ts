// The words of a goal or a message: from the arguments, from standard input for `-`, or from a file.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../team/model/refusal';
import { UsageError } from './exit-codes';

export async function readWords(words: string[], file: string | undefined): Promise<string> {
  if (file !== undefined && words.length > 0) throw new UsageError('Give the goal or --file, and not both.');
  const source = file ?? (words.join(' ') === '-' ? '-' : undefined);
  if (source === undefined) return words.join(' ').trim();
  const name = source === '-' ? 'standard input' : source;
  try {
    const bytes = await (source === '-' ? buffer(process.stdin) : readFile(source));
    if (bytes.includes(0)) throw new Error('it is not UTF-8 text');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim();
  } catch (error) {
    throw new UsageError(`The text in ${name} cannot be read: ${messageOf(error)}.`);
  }
}
