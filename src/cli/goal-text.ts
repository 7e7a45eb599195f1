// Reads the text of a goal or message from the arguments, from standard input (`-`) or from a file, and reads a goal's
// images.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../team/model/refusal';
import { checkImage, type GivenImage } from '../workspace/images';
import { UsageError } from './exit-codes';

export async function readWords(words: string[], file: string | undefined): Promise<string> {
  if (file !== undefined && words.length > 0)
    throw new UsageError('Give the goal either as an argument or with --file, but not both.');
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

export async function readImage(file: string): Promise<GivenImage> {
  try {
    const image = { name: basename(file), bytes: await readFile(file) };
    checkImage(image);
    return image;
  } catch (error) {
    throw new UsageError(`--image ${file} cannot be used: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}
