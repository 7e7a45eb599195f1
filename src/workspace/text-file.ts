import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { explainFailure } from './failures';
import type { Place } from './paths';
import { readRealFile } from './pinned-paths';
import { ignoreMissing, WorkspaceError, type EditorFiles } from './workspace';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
const MAX_READ_CHARS = 50_000;

export interface TextFile {
  bytes: Buffer;
  text: string;
  digest: string;
}

export const digestOf = (bytes: Uint8Array): string =>
  createHash('sha256').update(bytes).digest('base64url').slice(0, 22);

export const noSuchFile = (path: string): WorkspaceError =>
  new WorkspaceError('NOT_FOUND', `There is no file ${path}. Use list_files to find it, or write_file to create it.`);

/** Gives `undefined` if there is no such file. */
export async function loadBytes({ file, path }: Place): Promise<Buffer | undefined> {
  const stats = await stat(file).catch(ignoreMissing);
  if (!stats) return undefined;
  if (!stats.isFile())
    throw new WorkspaceError('INVALID_ARGUMENT', `${path || '.'} is not a file. Use list_files for a folder.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new WorkspaceError('LIMIT', `${path} is over 10 MiB. Use a command to work on it.`);
  return readRealFile(file).catch(explainFailure(`read ${path}`));
}

/** Gives `undefined` if there is no such file. */
export async function loadText(editor: EditorFiles, place: Place): Promise<TextFile | undefined> {
  const bytes = await loadBytes(place);
  return bytes && decodeText(editor, place, bytes);
}

export async function decodeText(editor: EditorFiles, { file, path }: Place, bytes: Buffer): Promise<TextFile> {
  const text = await editor.decode(bytes, file).catch(() => {
    throw new WorkspaceError('INVALID_ARGUMENT', `${path} is not a text file. Use a command to work on it.`);
  });
  return { bytes, text, digest: digestOf(bytes) };
}

/** Up to `limit` lines from line `offset`, each after its number and a tab, and a note if that is not the whole text. */
export function pageOfText(text: string, offset: number, limit: number): { page: string; whole: boolean } {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  if (offset > lines.length) throw new WorkspaceError('INVALID_ARGUMENT', `The file has only ${lines.length} lines.`);
  if (!text) return { page: '[The file is empty.]', whole: true };
  const shown: string[] = [];
  let length = 0;
  for (const line of lines.slice(offset - 1, offset - 1 + limit)) {
    if (shown.length > 0 && length + line.length > MAX_READ_CHARS) break;
    shown.push(`${offset + shown.length}\t${line.slice(0, MAX_READ_CHARS).toWellFormed()}`);
    length += line.length;
  }
  const page = shown.join('\n');
  const last = offset + shown.length - 1;
  const isCut = length > MAX_READ_CHARS;
  if (offset === 1 && last === lines.length && !isCut) return { page, whole: true };
  const notes = [
    `Lines ${offset} to ${last} of ${lines.length}.`,
    isCut && 'This line is too long and was cut.',
    last < lines.length && `Go on with offset ${last + 1}.`,
  ];
  return { page: `${page}\n[${notes.filter(Boolean).join(' ')}]`, whole: false };
}
