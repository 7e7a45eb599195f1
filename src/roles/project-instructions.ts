import { locate, type Place } from '../workspace/paths';
import { loadText } from '../workspace/text-file';
import type { Workspace } from '../workspace/workspace';

const IN_ANY_FOLDER = ['AGENTS.md', 'CLAUDE.md'];
/** Only the first file found is used, because in most projects the others repeat it or point to it. */
const FILES = [...IN_ANY_FOLDER, '.claude/CLAUDE.md', '.github/copilot-instructions.md'];
/** These folders hold other people's code, whose instructions are not the project's. */
const FOREIGN = ['node_modules', 'site-packages', 'vendor', 'third_party'];

export interface ProjectInstructions {
  file: string;
  text: string;
}

type Folder = Pick<Workspace, 'root' | 'editor'>;
type Found = ProjectInstructions & { place: Place; digest: string };

/** Returns the first file that is not empty and that a member would be allowed to read. */
async function firstOf({ root, editor }: Folder, files: string[]): Promise<Found | undefined> {
  for (const file of files) {
    const place = await locate(root, '', file).catch(() => undefined);
    const found = place && (await loadText(editor, place).catch(() => undefined));
    const text = found?.text.trim().replaceAll('\r\n', '\n');
    if (place && found && text) return { file, text, place, digest: found.digest };
  }
  return undefined;
}

export async function projectInstructions(workspace: Folder): Promise<ProjectInstructions | undefined> {
  const found = await firstOf(workspace, FILES);
  return found && { file: found.file, text: found.text };
}

/**
 * Returns the instructions of each folder on the way to `path`, outermost first. The root's instructions and `path`
 * itself are left out.
 */
export async function nestedInstructions(workspace: Folder, path: string): Promise<Found[]> {
  const names = path.split('/').slice(0, -1);
  const foreign = names.findIndex((name) => FOREIGN.includes(name));
  const folders = (foreign < 0 ? names : names.slice(0, foreign)).map((_, index) =>
    names.slice(0, index + 1).join('/'),
  );
  const found = await Promise.all(
    folders.map((folder) =>
      firstOf(
        workspace,
        IN_ANY_FOLDER.map((name) => `${folder}/${name}`),
      ),
    ),
  );
  return found.flatMap((one) => (one && one.place.path !== path ? one : []));
}
