import PQueue from 'p-queue';
import * as z from 'zod';
import { judgeEdit } from '../permissions/judge';
import type { Decision } from '../team/change';
import { planDelete, planMove, planReplace, planWrite, type Edit } from '../workspace/edits';
import { locate, type Place } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { awaitClearance, cwdOf, recordStart, sightOf } from './gate';
import { defineTool, words, type Call, type Tool } from './tool';

export function editingTools({ root, editor }: Workspace): Tool[] {
  /** One edit at a time, so that no other member's can fall between a check and its write. */
  const edits = new PQueue({ concurrency: 1 });

  async function make(call: Call, plan: () => Promise<Edit>, detail?: string): Promise<Decision<string>> {
    const proposed = await plan();
    const reason = judgeEdit(call.team.env.settings().permissions, proposed.paths);
    await awaitClearance(call, { kind: 'edit', subject: proposed.summary, detail, reason });
    const { summary, paths, sight } = await edits.add(async () => {
      const edit = await plan();
      if (edit.paths.join() !== proposed.paths.join()) throw new Error('the path leads to another file by now');
      await recordStart(call);
      await edit.apply();
      return edit;
    });
    return (change) => {
      const [path] = paths;
      if (sight && path !== undefined) change.emit({ type: 'file-seen', member: call.caller, path, ...sight });
      return `Done: ${summary}.`;
    };
  }

  const traits = { audience: 'session', writesFiles: true } as const;
  return [
    defineTool({
      ...traits,
      name: 'write_file',
      description: 'Creates a file, or replaces one that you have read in full.',
      input: { path: words, content: z.string() },
      run({ path, content }, call) {
        const plan = async (): Promise<Edit> => {
          const place = await locate(root, cwdOf(call), path);
          return planWrite(editor, place, content, sightOf(call, place));
        };
        return make(call, plan, content);
      },
    }),
    defineTool({
      ...traits,
      name: 'edit_file',
      description: 'Replaces old_text, which must stand in the file exactly once, with new_text.',
      input: { path: words, old_text: z.string().min(1), new_text: z.string() },
      run({ path, old_text: oldText, new_text: newText }, call) {
        const plan = async (): Promise<Edit> => {
          const place = await locate(root, cwdOf(call), path);
          return planReplace(editor, place, { oldText, newText }, sightOf(call, place));
        };
        return make(call, plan, `${oldText.replace(/^/gm, '- ')}\n${newText.replace(/^/gm, '+ ')}`);
      },
    }),
    defineTool({
      ...traits,
      name: 'move_file',
      description: 'Moves or renames a file.',
      input: { path: words, to: words },
      run({ path, to }, call) {
        const find = (written: string): Promise<Place> => locate(root, cwdOf(call), written, { linkItself: true });
        return make(call, async () => planMove(editor, await find(path), await find(to)));
      },
    }),
    defineTool({
      ...traits,
      name: 'delete_file',
      description: 'Deletes a file.',
      input: { path: words },
      run: ({ path }, call) =>
        make(call, async () => planDelete(editor, await locate(root, cwdOf(call), path, { linkItself: true }))),
    }),
  ];
}
