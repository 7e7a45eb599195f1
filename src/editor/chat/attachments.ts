// Files, selections, problems and images, from a chat request or the start form, as they are stored with the goal.
import * as vscode from 'vscode';
import * as z from 'zod';
import { ExpectedError } from '../../expected-error';
import type { Attachment } from '../../team/model/events';
import { MAX_TEXT_BYTES } from '../../team/model/limits';
import { messageOf } from '../../team/model/refusal';
import { checkImage, type GivenImage } from '../../workspace/images';

/** Problems come as pairs of a file and its diagnostics, in an object whose class is not in the stable typings. */
const problems = z.object({
  diagnostics: z.array(
    z.tuple([z.custom<vscode.Uri>((value) => value instanceof vscode.Uri), z.array(z.instanceof(vscode.Diagnostic))]),
  ),
});

/** An image that was pasted or dropped. Its class is not in the stable typings either. */
const binaryData = z.object({
  data: z.custom<() => unknown>((value) => typeof value === 'function'),
  reference: z.unknown().optional(),
});
const bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value));

const nameOf = (uri: vscode.Uri): string => vscode.workspace.asRelativePath(uri, false);

export const PROBLEMS = 'Problems';
const LINES_AROUND = 5;

export async function readUri(uri: vscode.Uri): Promise<Attachment | GivenImage> {
  const name = nameOf(uri);
  if (/\.(png|jpe?g|gif|webp)$/i.test(uri.path)) return { name, bytes: await vscode.workspace.fs.readFile(uri) };
  const stat = uri.scheme === 'file' ? await vscode.workspace.fs.stat(uri) : undefined;
  if (stat && stat.type & vscode.FileType.Directory)
    return { name, content: 'A folder. Use list_files to see what is in it.' };
  if (stat && stat.size > MAX_TEXT_BYTES)
    return { name, content: 'This file is over 256 KiB and was not copied. Use read_file.' };
  return { name, content: (await vscode.workspace.openTextDocument(uri)).getText() };
}

/** A selection of whole lines ends at the start of the next, which is no part of it. */
export function rangeName({ uri, range: { start, end } }: vscode.Location): string {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return `${nameOf(uri)}:${start.line + 1}-${last}`;
}

export async function readRange(location: vscode.Location): Promise<Attachment> {
  const content = (await vscode.workspace.openTextDocument(location.uri)).getText(location.range);
  return { name: rangeName(location), content };
}

export function readProblems(all: [vscode.Uri, vscode.Diagnostic[]][]): Attachment {
  const lines = all.flatMap(([uri, diagnostics]) =>
    diagnostics.map(
      ({ range, severity, message }) =>
        `${nameOf(uri)}:${range.start.line + 1}: ${vscode.DiagnosticSeverity[severity]}: ${message}`,
    ),
  );
  return { name: PROBLEMS, content: lines.join('\n') };
}

/** One problem, with the lines around it. */
export async function readProblem(uri: vscode.Uri, diagnostic: vscode.Diagnostic): Promise<Attachment> {
  const { line } = diagnostic.range.start;
  const range = new vscode.Range(Math.max(0, line - LINES_AROUND), 0, line + LINES_AROUND + 1, 0);
  const around = await readRange(new vscode.Location(uri, range));
  const problem = readProblems([[uri, [diagnostic]]]).content;
  return {
    name: `${PROBLEMS} at ${nameOf(uri)}:${line + 1}`,
    content: `${problem}\n\n${around.name}\n${around.content}`,
  };
}

async function read({ id, value }: vscode.ChatPromptReference): Promise<Attachment | GivenImage> {
  if (typeof value === 'string') return { name: id, content: value };
  if (value instanceof vscode.Uri) return readUri(value);
  if (value instanceof vscode.Location) return readRange(value);
  const { data: binary } = binaryData.safeParse(value);
  if (binary) {
    const name = binary.reference instanceof vscode.Uri ? nameOf(binary.reference) : 'Pasted image';
    return { name, bytes: bytes.parse(await binary.data.call(value)) };
  }
  const listed = problems.safeParse(value);
  if (!listed.success) throw new ExpectedError('Muster takes files, selections, problems, images and text');
  return readProblems(listed.data.diagnostics);
}

/** `skipped` has a sentence for each reference that could not be stored. */
export async function readAttachments(
  references: readonly vscode.ChatPromptReference[],
): Promise<{ attachments: Attachment[]; images: GivenImage[]; skipped: string[] }> {
  const attachments: Attachment[] = [];
  const images: GivenImage[] = [];
  const skipped: string[] = [];
  // The editor adds its own list of instruction files to every request. The user did not attach that.
  for (const reference of references.filter(
    ({ id }) => !id.startsWith('vscode.customizations') && id !== 'vscode.prompt.instructions.text',
  )) {
    try {
      const found = await read(reference);
      if ('content' in found) attachments.push(found);
      else {
        checkImage(found);
        images.push(found);
      }
    } catch (error) {
      const { id, value } = reference;
      skipped.push(`${value instanceof vscode.Uri ? nameOf(value) : id} was left out: ${messageOf(error)}`);
    }
  }
  return { attachments, images, skipped };
}
