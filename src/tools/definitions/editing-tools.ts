import { join } from 'node:path';
import PQueue from 'p-queue';
import * as z from 'zod';
import { grantsPower, judgeEdit } from '../../permissions/judge';
import type { Decision } from '../../team/model/change';
import { Refusal } from '../../team/model/refusal';
import { words } from '../../team/model/text';
import { aliasesOf } from '../../workspace/aliases';
import { planChanges, planDelete, planMove, planWrite, type Edit } from '../../workspace/edits';
import { explainFailure } from '../../workspace/failures';
import { asWritten, locate, relativePath, type Place } from '../../workspace/paths';
import type { TextChange } from '../../workspace/text-changes';
import type { Workspace } from '../../workspace/workspace';
import { folderInstructions } from '../folder-instructions';
import { lastReadOf, startWhenCleared, targetChanged, workplaceOf, type Judge } from '../gate';
import { actingMember, defineTool, type Call, type Tool } from '../tool';

/** Finds a path as the model gave it. */
type Find = (written: string, options?: { linkItself: true }) => Promise<Place>;

const filePath = words.describe('The file.');

const replacement = z.object({
  old_text: z.string().min(1).describe('The exact text to find.'),
  new_text: z.string().describe('What takes its place.'),
  replace_all: z.boolean().optional().describe('Every match, and not just one.'),
});

const editFields = z.object({
  ...replacement.partial().shape,
  edits: z.array(replacement).optional().describe('Several replacements, made in order, all or none.'),
  append: z.string().optional().describe('Lines to add at the end.'),
});

function changesIn({ edits = [], append, ...single }: z.infer<typeof editFields>): TextChange[] {
  const { data: first } = replacement.safeParse(single);
  const changes: TextChange[] = [...(first ? [first] : []), ...edits].map((one) => ({
    oldText: one.old_text,
    newText: one.new_text,
    everywhere: one.replace_all ?? single.replace_all,
  }));
  if (append) changes.push({ append });
  if (changes.length === 0 || (!first && (single.old_text ?? single.new_text) !== undefined))
    throw new Refusal('INVALID_ARGUMENT', 'edit_file takes both old_text and new_text, or edits, or append.');
  return changes;
}

export function editingTools({ editor }: Workspace): Tool[] {
  /** One edit at a time, so that no other member's can fall between a check and its write. */
  const edits = new PQueue({ concurrency: 1 });

  /** `written` are the paths as the model gave them. */
  async function make(
    call: Call,
    written: string[],
    planWith: (find: Find) => Promise<Edit>,
  ): Promise<Decision<string>> {
    const explain = explainFailure(`change ${written.join(' or ')}`);
    const { integration } = call.team;
    const member = actingMember(call);
    const { root, cwd } = await workplaceOf(call, 'edit');
    const plan = (): Promise<Edit> => planWith((path, options) => locate(root, cwd, path, options));
    const proposed = await plan().catch(explain);
    // A symbolic link can lead into or out of a file for which `grantsPower` is true, so every name of a file is
    // checked.
    const names = [
      ...proposed.paths,
      ...written.map((path) => relativePath(root, asWritten(root, cwd, path))),
      ...(await aliasesOf(root, proposed.paths, grantsPower)),
    ];
    const reach = names.some(grantsPower) ? undefined : { paths: proposed.paths };
    const { showable } = await import('../../workspace/libraries.lazy');
    const judge: Judge = (permissions) => {
      const reason = judgeEdit(permissions, names);
      const shown = reason !== undefined && proposed.diff ? showable(proposed.diff) : undefined;
      return { kind: 'edit', subject: proposed.summary, reason, reach, ...shown };
    };
    const apply = async (): Promise<Edit> => {
      const edit = await plan();
      if (edit.summary !== proposed.summary) throw targetChanged();
      call.signal.throwIfAborted();
      await edit.apply();
      return edit;
    };
    const { summary, paths, lastRead, landed } = await startWhenCleared(
      call,
      judge,
      () => edits.add(apply),
      (start) => integration.act(member, call.signal, start),
    ).catch(explain);
    const [path] = paths;
    // The file is already written, so an error here must not fail the call.
    const isIgnored = await integration.ignores(member, paths.at(-1) ?? '.').catch(() => false);
    const instructions = await folderInstructions(call, root, join(root, cwd), paths.at(-1) ?? '');
    return (change) => {
      if (lastRead && path !== undefined) change.emit({ type: 'file-seen', member: call.caller, path, ...lastRead });
      const ignored = isIgnored ? ' Git ignores this file, so it is merged only if you `git add -f` it.' : '';
      return `Done: ${summary}${landed ? `, at ${landed}` : ''}.${ignored}${instructions(change)}`;
    };
  }

  const traits = { audience: 'session', effect: 'edits-files' } as const;
  return [
    defineTool({
      ...traits,
      name: 'write_file',
      description: 'Creates a file in your folder, or replaces one that you have read in full.',
      input: { path: filePath, content: z.string().describe('The whole text.') },
      run({ path, content }, call) {
        const plan = async (find: Find): Promise<Edit> => {
          const place = await find(path);
          return planWrite(editor, place, content, lastReadOf(call, place));
        };
        return make(call, [path], plan);
      },
    }),
    defineTool({
      ...traits,
      name: 'edit_file',
      description:
        'Replaces old_text with new_text. Without replace_all, old_text must stand in the file exactly once.',
      input: { path: filePath, ...editFields.shape },
      run({ path, ...fields }, call) {
        const changes = changesIn(fields);
        const plan = async (find: Find): Promise<Edit> => {
          const place = await find(path);
          return planChanges(editor, place, changes, lastReadOf(call, place));
        };
        return make(call, [path], plan);
      },
    }),
    defineTool({
      ...traits,
      name: 'move_file',
      description: 'Moves or renames a file.',
      input: { path: filePath, to: words.describe('Its new path.') },
      run({ path, to }, call) {
        const link = { linkItself: true } as const;
        return make(call, [path, to], async (find) => planMove(editor, await find(path, link), await find(to, link)));
      },
    }),
    defineTool({
      ...traits,
      name: 'delete_file',
      description: 'Deletes a file.',
      input: { path: filePath },
      run: ({ path }, call) =>
        make(call, [path], async (find) => planDelete(editor, await find(path, { linkItself: true }))),
    }),
  ];
}
