import { join } from 'node:path';
import * as z from 'zod';
import { findFiles, type Found } from '../../workspace/listing';
import { isInside, locate, relativePath } from '../../workspace/paths';
import { searchFiles } from '../../workspace/search';
import { loadText, noSuchFile, pageOfText } from '../../workspace/text-file';
import type { Workspace } from '../../workspace/workspace';
import { words } from '../../team/model/text';
import { lastReadOf, workplaceOf } from '../gate';
import { defineTool, type Call, type Tool } from '../tool';

const MAX_LISTED = 500;
const MAX_MATCHES = 200;
const DEFAULT_LINES = 2000;

const glob = z.string().max(1000).optional().describe('A pattern with * and **. Without a slash it fits at any depth.');

/** Up to `limit` lines, and a note if there were more. */
async function firstLines<T>(items: AsyncIterable<T> | T[], show: (item: T) => string, limit: number): Promise<string> {
  const lines: string[] = [];
  for await (const item of items) {
    if (lines.length === limit) return [...lines, `[Only the first ${limit} are shown. Narrow it down.]`].join('\n');
    lines.push(show(item));
  }
  return lines.join('\n');
}

async function filesFor(call: Call, wanted: string | undefined): Promise<AsyncIterable<Found>> {
  const { root, cwd } = await workplaceOf(call, 'read');
  return findFiles(root, { cwd, glob: wanted, signal: call.signal });
}

export function readingTools({ editor }: Workspace): Tool[] {
  return [
    defineTool({
      name: 'read_file',
      description: 'Reads a text file.',
      audience: 'session',
      effect: 'reads-files',
      input: {
        path: words,
        offset: z.int().min(0).optional().describe('The first line, from 1.'),
        limit: z.int().min(1).optional().describe('How many lines.'),
      },
      async run({ path, offset = 1, limit = DEFAULT_LINES }, call) {
        const { root, cwd } = await workplaceOf(call, 'read');
        const place = await locate(root, cwd, path);
        const file = await loadText(editor, place);
        if (!file) throw noSuchFile(path);
        const { page, whole } = pageOfText(file.text, Math.max(offset, 1), limit);
        const before = lastReadOf(call, place);
        const lastRead = { digest: file.digest, whole: whole || (before?.digest === file.digest && before.whole) };
        return (change) => {
          change.emit({ type: 'file-seen', member: call.caller, path: place.path, ...lastRead });
          return page;
        };
      },
    }),
    defineTool({
      name: 'list_files',
      description: 'Lists files, without those that .gitignore leaves out.',
      audience: 'session',
      effect: 'reads-files',
      input: { glob },
      async run(input, call) {
        const files = await filesFor(call, input.glob);
        const list = await firstLines(files, ({ shown }) => shown, MAX_LISTED);
        return () => list || 'No file fits.';
      },
    }),
    defineTool({
      name: 'search_files',
      description: 'Finds the lines that match a JavaScript regular expression. Start it with (?i) to ignore case.',
      audience: 'session',
      effect: 'reads-files',
      input: { pattern: z.string().min(1), glob: glob.describe('As in list_files.') },
      async run(input, call) {
        const matches = searchFiles(editor, await filesFor(call, input.glob), input.pattern);
        const list = await firstLines(matches, String, MAX_MATCHES);
        return () => list || 'No line matches.';
      },
    }),
    defineTool({
      name: 'get_diagnostics',
      description: "The editor's errors and warnings, for a file, a folder or the workspace.",
      audience: 'session',
      effect: 'harmless',
      input: { path: words.optional() },
      async run({ path }, call) {
        const { root, cwd } = await workplaceOf(call, 'read');
        const scope = path === undefined ? root : (await locate(root, cwd, path)).file;
        const list = await firstLines(
          (await editor.problems()).filter(({ file }) => isInside(scope, file)),
          ({ file, line, severity, message }) =>
            `${relativePath(join(root, cwd), file)}:${line}: ${severity}: ${message}`,
          MAX_MATCHES,
        );
        const unseen = root === call.env.workspace.root ? (path ?? 'files that are not open') : 'your worktree';
        const silence = (await editor.isOpen(scope))
          ? 'The editor reports no problems.'
          : `The editor has not analysed ${unseen}, and reports no problems. Run the project's own checks to be sure.`;
        return () => list || silence;
      },
    }),
  ];
}
