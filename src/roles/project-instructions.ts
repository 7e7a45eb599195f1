import { locate } from '../workspace/paths';
import { loadText } from '../workspace/text-file';
import type { Workspace } from '../workspace/workspace';

/** Projects that have several mostly repeat the first in the others, or point to it. */
const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', '.github/copilot-instructions.md'];

export interface ProjectInstructions {
  file: string;
  text: string;
}

/** The first file that has something to say, and that a member could read itself. */
export async function projectInstructions({ root, editor }: Workspace): Promise<ProjectInstructions | undefined> {
  for (const file of FILES) {
    const found = await locate(root, '', file)
      .then((place) => loadText(editor, place))
      .catch(() => undefined);
    const text = found?.text.trim().replaceAll('\r\n', '\n');
    if (text) return { file, text };
  }
  return undefined;
}
