// An edit is planned before it is made, so that the user is asked only about edits that would work.
import { access, constants, lstat, rename, stat, unlink } from 'node:fs/promises';
import { whyNameIsRefused } from '../platform/files';
import type { Diff } from './changed-lines';
import { retryWhileHeld } from './held-files';
import { withLineEndsOf } from './line-ends';
import type { Place } from './paths';
import { inRealFolder } from './pinned-paths';
import { replaceFile } from './replace-file';
import { changeText, type TextChange } from './text-changes';
import { digestOf, loadText, noSuchFile, type TextFile } from './text-file';
import { ignoreMissing, WorkspaceError, type EditorFiles } from './workspace';

/** A file as a member last saw it: all of it, or a part. */
export interface LastRead {
  digest: string;
  whole: boolean;
}

export interface Edit {
  /** Such as "write src/cli.js". */
  summary: string;
  /** The workspace paths that it touches. */
  paths: string[];
  /** What the member knows about the first of `paths` after the edit. */
  lastRead?: LastRead;
  /** Present if the edit changes a file's text. */
  diff?: Diff;
  /** Where the new text stands, such as "lines 3-5, 12". */
  landed?: string;
  apply(): Promise<void>;
}

export async function planWrite(
  editor: EditorFiles,
  place: Place,
  content: string,
  seen: LastRead | undefined,
): Promise<Edit> {
  const before = await loadText(editor, place);
  if (before?.text) {
    checkUnchanged(place, before, seen);
    if (!seen?.whole) {
      throw new WorkspaceError(
        'NOT_ALLOWED',
        `${place.path} exists, and you have not read all of it in one read_file call. Do that first, or use edit_file.`,
      );
    }
  }
  const text = before?.text.includes('\n') ? withLineEndsOf(before.text, content) : content;
  return planSave(editor, place, { verb: before ? 'write' : 'create', before, text, whole: true });
}

export async function planChanges(
  editor: EditorFiles,
  place: Place,
  changes: TextChange[],
  seen: LastRead | undefined,
): Promise<Edit> {
  const before = await loadText(editor, place);
  if (!before) throw noSuchFile(place.path);
  checkUnchanged(place, before, seen);
  if (!before.bytes.equals(await editor.encode(before.text, place.file, true))) {
    throw new WorkspaceError(
      'NOT_ALLOWED',
      `${place.path} is not in the encoding that the editor reads it with, so an edit would damage it. Ask the user to set files.encoding.`,
    );
  }
  const { text, landed } = changeText(before.text, changes);
  return { ...(await planSave(editor, place, { verb: 'edit', before, text, whole: seen?.whole ?? false })), landed };
}

export async function planMove(editor: EditorFiles, from: Place, to: Place): Promise<Edit> {
  await checkRemovable(editor, from);
  checkName(to);
  if (await lstat(to.file).catch(ignoreMissing)) {
    throw new WorkspaceError('NOT_ALLOWED', `${to.path} already exists. Delete it first, or choose another name.`);
  }
  return {
    summary: `move ${from.path} to ${to.path}`,
    paths: [from.path, to.path],
    apply: () =>
      inRealFolder(from.file, (source) =>
        inRealFolder(to.file, (target) => retryWhileHeld(() => rename(source, target))),
      ),
  };
}

export async function planDelete(editor: EditorFiles, place: Place): Promise<Edit> {
  await checkRemovable(editor, place);
  return {
    summary: `delete ${place.path}`,
    paths: [place.path],
    apply: () => inRealFolder(place.file, (file) => retryWhileHeld(() => unlink(file))),
  };
}

async function planSave(
  editor: EditorFiles,
  place: Place,
  { verb, before, text, whole }: { verb: string; before: TextFile | undefined; text: string; whole: boolean },
): Promise<Edit> {
  const { file, path } = place;
  await checkSaved(editor, place);
  if (before) await checkWritable(place);
  else checkName(place);
  const bytes = Buffer.from(await editor.encode(text, file, before !== undefined));
  if (before && (await editor.decode(bytes, file).catch(() => undefined)) !== text) {
    throw new WorkspaceError(
      'INVALID_ARGUMENT',
      `The encoding of ${path} cannot hold some of the new characters. Write them as escapes, or leave them out.`,
    );
  }
  return {
    summary: `${verb} ${path}`,
    paths: [path],
    lastRead: { digest: digestOf(bytes), whole },
    diff: { path, before: before?.text ?? '', after: text },
    apply: () => inRealFolder(file, (pinned) => replaceFile(pinned, bytes)),
  };
}

function checkName({ path }: Place): void {
  const why = whyNameIsRefused(path);
  if (why) throw new WorkspaceError('INVALID_ARGUMENT', `${path} cannot be created: ${why}. Choose another name.`);
}

function checkUnchanged({ path }: Place, now: TextFile, seen: LastRead | undefined): void {
  if (seen && seen.digest !== now.digest) {
    throw new WorkspaceError(
      'STALE_REVISION',
      `${path} has changed since you read it. Read it again, then redo your change.`,
    );
  }
}

async function checkSaved(editor: EditorFiles, { file, path }: Place): Promise<void> {
  if (await editor.hasUnsavedChanges(file)) {
    throw new WorkspaceError(
      'NOT_ALLOWED',
      `The user has unsaved changes in ${path}. Ask them to save it, or work on something else.`,
    );
  }
}

/** Replacing a file needs only the folder's permission, and root has every permission, so ask the file itself. */
async function checkWritable({ file, path }: Place): Promise<void> {
  if (((await stat(file)).mode & 0o222) === 0) {
    throw new WorkspaceError(
      'NOT_ALLOWED',
      `${path} is read-only. Ask the user to make it writable, or leave it alone.`,
    );
  }
  await access(file, constants.W_OK);
}

async function checkRemovable(editor: EditorFiles, place: Place): Promise<void> {
  const stats = await lstat(place.file).catch(ignoreMissing);
  if (!stats) throw noSuchFile(place.path);
  if (stats.isDirectory()) {
    throw new WorkspaceError(
      'INVALID_ARGUMENT',
      `${place.path || '.'} is a folder. Name its files one by one, or use a command.`,
    );
  }
  await checkSaved(editor, place);
}
