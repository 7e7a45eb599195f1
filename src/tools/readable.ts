// What a member may read with its tools: its workplace, skills, and the output and images that were kept for its team.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { skillFolders } from '../roles/skills';
import { asWritten, isInside, locate, realTarget, type Place } from '../workspace/paths';
import { workplaceOf } from './gate';
import { keptOutputFolder } from './kept-output';
import type { Call } from './tool';

export interface Readable {
  /** The folder that holds it, and that no link may lead out of. */
  root: string;
  /** The absolute folder that paths are shown from. */
  cwd: string;
  /** Outside the workplace, its `path` is absolute. */
  place: Place;
  isInWorkplace: boolean;
}

/**
 * Returns each folder's path as a member names it, and its real path. A skill that git ignores exists only in the
 * user's own folder.
 */
async function otherFolders(call: Call, workplace: string): Promise<[named: string, folder: string][]> {
  const { workspace } = call.env;
  const skills = (await skillFolders(workspace)).map(({ shown, folder }): [string, string] => [
    shown.startsWith('~/') ? join(workspace.home, shown.slice(1)) : join(workplace, shown),
    folder,
  ]);
  const kept = [keptOutputFolder(call), call.team.imageFolder].map((folder): [string, string] => [folder, folder]);
  return [...kept, ...skills.filter(([named]) => !(isInside(workplace, named) && existsSync(named)))];
}

export async function locateReadable(call: Call, written: string): Promise<Readable> {
  const { root, cwd } = await workplaceOf(call, 'read');
  const asked = written.startsWith('~/')
    ? join(call.env.workspace.home, written.slice(1))
    : asWritten(root, cwd, written);
  const others = isInside(root, asked) && existsSync(asked) ? [] : await otherFolders(call, root);
  const other = others.find(([named]) => isInside(named, asked));
  if (!other) return { root, cwd: join(root, cwd), place: await locate(root, cwd, written), isInWorkplace: true };
  const real = await realTarget(other[1]);
  const { file } = await locate(real, '', relative(other[0], asked));
  return { root: real, cwd: real, place: { file, path: file }, isInWorkplace: false };
}
