// A folder's own AGENTS.md reaches a member with the first file that it reads or changes there.
import { join } from 'node:path';
import { nestedInstructions } from '../roles/project-instructions';
import type { Decision } from '../team/model/change';
import { relativePath } from '../workspace/paths';
import { lastReadOf } from './gate';
import type { Call } from './tool';

const MAX_CHARS = 16_000;

/**
 * Returns the text to add to the result of a call on `path`. An instructions file then counts as read, so it is sent
 * again only after a change or a compaction.
 */
export async function folderInstructions(
  call: Call,
  root: string,
  cwd: string,
  path: string,
): Promise<Decision<string>> {
  const found = await nestedInstructions({ root, editor: call.env.workspace.editor }, path);
  return (change) => {
    let added = '';
    for (const { place, text, digest } of found) {
      const seen = lastReadOf(call, place);
      const whole = text.length <= MAX_CHARS;
      if (seen?.digest === digest && (seen.whole || !whole)) continue;
      change.emit({ type: 'file-seen', member: call.caller, path: place.path, digest, whole });
      const heading = `${relativePath(cwd, join(root, place.path))} has the project's instructions for its folder`;
      added += whole ? `\n\n[${heading}:]\n${text}` : `\n\n[${heading}. Read it.]`;
    }
    return added;
  };
}
