import { join } from 'node:path';
import * as z from 'zod';
import { imageFormatOf, storeImage } from '../../workspace/images';
import { findFiles, type Scope } from '../../workspace/listing';
import { isInside, locate, relativePath } from '../../workspace/paths';
import { searchFiles } from '../../workspace/search';
import { decodeText, loadBytes, noSuchFile, pageOfText } from '../../workspace/text-file';
import type { Workspace } from '../../workspace/workspace';
import { Refusal } from '../../team/model/refusal';
import { words } from '../../team/model/text';
import { folderInstructions } from '../folder-instructions';
import { lastReadOf, workplaceOf } from '../gate';
import { keep } from '../kept-output';
import { locateReadable } from '../readable';
import { defineTool, ImageOutput, type Call, type Tool } from '../tool';

const MAX_LISTED = 500;
const MAX_MATCHES = 200;
const MAX_CONTEXT = 50;
/** A search stops after so many lines. */
const MAX_FOUND = 2000;
const DEFAULT_LINES = 2000;

const scopeFields = {
  path: z.string().optional().describe('A folder or a file.'),
  glob: z.string().max(1000).optional().describe('Such as *.ts or src/**/test.'),
};

async function scopeOf(call: Call, { path = '.', glob }: { path?: string; glob?: string }): Promise<Scope> {
  const { root, cwd, place } = await locateReadable(call, path);
  return { root, cwd, start: place.file, glob, signal: call.signal };
}

/** Up to `limit` lines, and where to find the others. */
async function firstLines(call: Call, lines: string[], limit: number, total = String(lines.length)): Promise<string> {
  if (lines.length <= limit) return lines.join('\n');
  const note = `[Only the first ${limit} of ${total} lines are shown. ${await keep(call, lines.join('\n'))}]`;
  return [...lines.slice(0, limit), note].join('\n');
}

export function readingTools({ editor }: Workspace): Tool[] {
  const traits = { audience: 'session', effect: 'reads-files', runsSideBySide: true } as const;
  return [
    defineTool({
      ...traits,
      name: 'read_file',
      description: 'Reads a text file, with line numbers, or an image.',
      input: {
        path: words.describe('The file.'),
        offset: z.int().min(0).optional().describe('The first line, from 1.'),
        limit: z.int().min(1).optional().describe('How many lines.'),
      },
      async run({ path, offset = 1, limit = DEFAULT_LINES }, call) {
        const { root, cwd, place, isInWorkplace } = await locateReadable(call, path);
        const bytes = await loadBytes(place);
        if (!bytes) throw noSuchFile(path);
        if (imageFormatOf(bytes)) {
          const image = await storeImage(call.team.imageFolder, { name: path, bytes });
          return () => new ImageOutput('The image follows.', [image]);
        }
        const { text, digest } = await decodeText(editor, place, bytes);
        const { page, whole } = pageOfText(text, Math.max(offset, 1), limit);
        const instructions = isInWorkplace ? await folderInstructions(call, root, cwd, place.path) : undefined;
        return (change) => {
          const before = lastReadOf(call, place);
          const lastRead = { digest, whole: whole || (before?.digest === digest && before.whole) };
          change.emit({ type: 'file-seen', member: call.caller, path: place.path, ...lastRead });
          return page + (instructions?.(change) ?? '');
        };
      },
    }),
    defineTool({
      ...traits,
      name: 'list_files',
      description: 'Lists files, without those that .gitignore leaves out.',
      input: scopeFields,
      async run(input, call) {
        const list = await firstLines(call, await findFiles(await scopeOf(call, input)), MAX_LISTED);
        return () => list || 'No file fits.';
      },
    }),
    defineTool({
      ...traits,
      name: 'search_files',
      description: 'Finds the lines that match a JavaScript regular expression. Start it with (?i) to ignore case.',
      input: {
        pattern: z.string().min(1).describe('What to find.'),
        ...scopeFields,
        context: z.int().min(0).optional().describe('Lines to show around each match.'),
      },
      async run({ pattern, context = 0, ...input }, call) {
        const query = { pattern, context: Math.min(context, MAX_CONTEXT) };
        const lines: string[] = [];
        for await (const line of searchFiles(editor, await scopeOf(call, input), query))
          if (lines.push(line) > MAX_FOUND) break;
        const isStopped = lines.length > MAX_FOUND;
        if (isStopped) lines[MAX_FOUND] = '[The search was stopped here. Narrow it down.]';
        const list = await firstLines(call, lines, MAX_MATCHES, isStopped ? `over ${MAX_FOUND}` : undefined);
        return () => list || 'No line matches.';
      },
    }),
    defineTool({
      ...traits,
      name: 'get_diagnostics',
      description: "The editor's errors and warnings, for a file, a folder or the workspace.",
      effect: 'harmless',
      // An editor analyses only the user's own folder.
      isListedIn: ({ isolation }) => isolation === 'shared' && editor.problems !== undefined,
      input: { path: words.optional().describe('A folder or a file.') },
      async run({ path }, call) {
        const { root, cwd } = await workplaceOf(call, 'read');
        const scope = path === undefined ? root : (await locate(root, cwd, path)).file;
        if (!editor.problems || root !== call.env.workspace.root)
          throw new Refusal('NOT_ALLOWED', "No editor analyses your folder. Run the project's own checks.");
        const problems = (await editor.problems())
          .filter(({ file }) => isInside(scope, file))
          .map(
            ({ file, line, severity, message }) =>
              `${relativePath(join(root, cwd), file)}:${line}: ${severity}: ${message}`,
          );
        const list = await firstLines(call, problems, MAX_MATCHES);
        const silence = (await editor.isOpen(scope))
          ? 'The editor reports no problems.'
          : `The editor has not analysed ${path ?? 'files that are not open'}, and reports no problems. Run the project's own checks to be sure.`;
        return () => list || silence;
      },
    }),
  ];
}
