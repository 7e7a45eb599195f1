// The files of a change, as the diff editor reads them: straight from git, and read-only.
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../../app';
import type { Diff } from '../../../engine/integration/result/review';
import type { Team } from '../../../engine/team';
import { oneLine } from '../../../presentation/plain';
import { Refusal } from '../../../team/model/refusal';
import type { Task } from '../../../team/model/state';

export const CHANGE_SCHEME = 'muster-change';

const gitId = z.string().regex(/^[0-9a-f]+$/);

const changeFile = z.object({
  team: z.string(),
  /** Absent in the team's whole change. */
  task: z.string().optional(),
  path: z.string(),
  revision: gitId,
  /** The revision of the change's newer side. */
  newer: gitId,
  /** A file that the diff editor would leave out is shown as a line that describes it. */
  isInDiff: z.boolean().optional(),
});
export type ChangeFile = z.infer<typeof changeFile>;

export const changeFileOf = ({ query }: vscode.Uri): ChangeFile => changeFile.parse(JSON.parse(query));

const uriOf = (folder: string, file: ChangeFile): vscode.Uri =>
  vscode.Uri.file(join(folder, file.path)).with({ scheme: CHANGE_SCHEME, query: JSON.stringify(file) });

/** A file as the team's whole change leaves it. */
export const changeUri = (team: Team, { folder, to }: Diff, path: string): vscode.Uri =>
  uriOf(folder, { team: team.id, path, revision: to, newer: to });

/** Gives what it has opened. */
export async function openChange(team: Team, task: Task | undefined, files?: string[]): Promise<Diff> {
  const diff = await team.integration.review.diff(task, files);
  const { from, to, folder, changes } = diff;
  if (changes.length === 0) throw new Refusal('NOT_FOUND', `${task?.id ?? team.state.name} has no change to review.`);
  const side = (path: string, revision: string): vscode.Uri =>
    uriOf(folder, { team: team.id, task: task?.id, path, revision, newer: to, isInDiff: true });
  const resources = changes.map(({ path, oldPath, isDeleted }) => [
    vscode.Uri.file(join(folder, path)),
    oldPath === undefined ? undefined : side(oldPath, from),
    isDeleted ? undefined : side(path, to),
  ]);
  const title = oneLine(task ? `${task.id}: ${task.subject}` : team.state.name, 60);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
  return diff;
}

export function registerChangeFiles(muster: Muster): vscode.Disposable {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const files: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 }),
    async readFile(uri) {
      const { team, revision, path, isInDiff } = changeFileOf(uri);
      const { review } = (await muster.team(team)).integration;
      return isInDiff ? review.shownContentOf(revision, path) : review.contentOf(revision, path);
    },
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(CHANGE_SCHEME, files, { isReadonly: true, isCaseSensitive: true });
}
