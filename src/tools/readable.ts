// What a member may read with its tools: its workplace, and the output that was kept for its team.
import { join } from 'node:path';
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
}

export async function locateReadable(call: Call, written: string): Promise<Readable> {
  const { root, cwd } = await workplaceOf(call, 'read');
  const asked = asWritten(root, cwd, written);
  const other = isInside(root, asked) ? undefined : [keptOutputFolder(call)].find((folder) => isInside(folder, asked));
  if (other === undefined) return { root, cwd: join(root, cwd), place: await locate(root, cwd, written) };
  const real = await realTarget(other);
  const { file } = await locate(real, '', asked);
  return { root: real, cwd: real, place: { file, path: file } };
}
