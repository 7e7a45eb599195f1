// Opens a file that a member has named, in the version that it most likely meant.
import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import type { Team } from '../../../engine/team';
import { holderOf } from '../../../team/merging/state';
import { nameKey } from '../../../team/model/names';
import { Refusal } from '../../../team/model/refusal';
import type { OpenFile } from '../../../view-messages/page';
import { isInside, locate, relativePath } from '../../../workspace/paths';
import { ignoreMissing } from '../../../workspace/workspace';
import { changeUri } from '../review/change-files';
import { worktreeUri } from '../worktree-files';

/** `src/a.ts`, `src/a.ts:12:3` or `src/a.ts#L12-L14`. */
const ADDRESS = /^(.*?)(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?)?$/s;

async function fileIn(root: string, path: string): Promise<vscode.Uri | undefined> {
  const { file } = await locate(root, '', path);
  return (await stat(file).catch(ignoreMissing))?.isFile() ? vscode.Uri.file(file) : undefined;
}

async function fileInResult(team: Team, path: string): Promise<vscode.Uri | undefined> {
  if (!team.state.result?.files) return undefined;
  const diff = await team.integration.review.diff();
  const wanted = relativePath(diff.folder, join(team.env.workspace.root, path));
  const isChanged = diff.changes.some((change) => change.path === wanted && !change.isDeleted);
  return isChanged ? changeUri(team, diff, wanted) : undefined;
}

/**
 * Looks in the member's worktree if it has work in progress, then in the team's unapplied change, and then in the
 * user's folder.
 */
async function find(team: Team, name: string, written: string): Promise<vscode.Uri | undefined> {
  const { state, integration, env } = team;
  const holder = state.members.get(nameKey(holderOf(state, name)));
  const worktree = holder && state.worktrees.get(holder.name);
  const { root } = await integration.placeOf(holder);
  const base = isAbsolute(written) && [root, env.workspace.root].find((folder) => isInside(folder, written));
  const path = base ? relativePath(base, written) : written;
  const isAtWork = worktree && (worktree.isTouched || worktree.task !== undefined);
  const inHand = isAtWork ? await fileIn(root, path) : undefined;
  return (
    (inHand && worktreeUri(inHand)) ?? (await fileInResult(team, path)) ?? (await fileIn(env.workspace.root, path))
  );
}

export async function openLinkedFile(team: Team, { member = '', address }: OpenFile): Promise<void> {
  const [, path = '', line] = ADDRESS.exec(address) ?? [];
  const uri = await find(team, member, path);
  if (!uri) throw new Refusal('NOT_FOUND', `There is no file ${path} in your workspace or in the team's work.`);
  const row = Math.max(0, Number(line) - 1);
  const selection = line === undefined ? undefined : new vscode.Range(row, 0, row, 0);
  await vscode.commands.executeCommand('vscode.open', uri, { selection, preview: true });
}
