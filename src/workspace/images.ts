// The images that models are shown. Each is stored beside its team's journal, in a file that is named after its
// content. The journal records that name.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { explainFailure } from './failures';
import { replaceFile } from './replace-file';
import { WorkspaceError } from './workspace';

/** 5 MB in base64, which is the most that Anthropic takes. */
export const MAX_IMAGE_BYTES = 3_750_000;

const SIGNATURES: [format: string, start: RegExp][] = [
  ['png', /^89504e470d0a1a0a/],
  ['jpeg', /^ffd8ff/],
  ['gif', /^474946383[79]61/],
  ['webp', /^52494646.{8}57454250/],
];

export interface GivenImage {
  name: string;
  bytes: Uint8Array;
}

/** Detects the format from the first bytes, because providers refuse an image whose declared format is wrong. */
export function imageFormatOf(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** Gives its format. */
export function checkImage({ name, bytes }: GivenImage): string {
  const format = imageFormatOf(bytes);
  if (!format) throw new WorkspaceError('INVALID_ARGUMENT', `${name} is not a PNG, JPEG, GIF or WebP image.`);
  if (bytes.length > MAX_IMAGE_BYTES)
    throw new WorkspaceError('LIMIT', `${name} is over 3.75 MB, which is too large for a model. Scale it down.`);
  return format;
}

/** The file is on the disk when this resolves, so the journal may name it. */
export async function storeImage(folder: string, image: GivenImage): Promise<{ name: string; file: string }> {
  const { name, bytes } = image;
  const file = `${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.${checkImage(image)}`;
  await replaceFile(join(folder, file), bytes).catch(explainFailure(`store ${name}`));
  return { name, file };
}
