// The only code that writes to the user's files in a team with worktrees: Apply, and its Undo.
import { join } from 'node:path';
import { commit } from '../../git/commits';
import { ownLineEnds, restoreLineEnds } from '../../git/line-ends';
import { keep } from '../../git/refs';
import { checkAtRest } from '../../git/repository';
import { withPlan, type Plan } from '../../git/writing';
import type { TeamEvent } from '../../team/events';
import { notify } from '../../team/mailbox';
import type { Application } from '../../team/merging/result-events';
import { applyCutShort } from '../../team/merging/result-notices';
import type { TeamResult } from '../../team/merging/result';
import { USER } from '../../team/names';
import { messageOf, Refusal } from '../../team/refusal';
import { countFiles } from './result';
import type { RepositoryContext } from './repository-context';

/** The user has changed the same lines as the team. */
export class ConflictingEdits extends Refusal {
  constructor(files: string[]) {
    super('BLOCKED', `Nothing was changed. Your own edits conflict with the change in: ${files.join(', ')}.`);
  }
}

/** Gives the number of files written. */
export async function apply(context: RepositoryContext, result: TeamResult, wanted: Application): Promise<number> {
  const { git } = await context.repository();
  await checkAtRest(git);
  return withPlan(git, {}, wanted.files, async (plan) => {
    await checkPlan(context, git.folder, plan);
    const from = await commit(git, plan.patch.from, undefined, 'The workspace before a change was applied');
    const to = await commit(git, plan.patch.to, from, 'The workspace after a change was applied');
    await keep(git, context.state.id, to);
    const lineEnds = [...(await ownLineEnds(git, from, plan.changes)), ...wanted.lineEnds];
    const application = { ...wanted, files: { from, to }, lineEnds };
    await record(context, { type: 'apply-started', application });
    await write(context, result, application, plan).catch(async (error: unknown) => {
      await record(context, { type: 'apply-ended', isDone: false, files: result.files });
      throw error;
    });
    return countFiles(git, application.files);
  });
}

/** After a restart. What was written before counts as agreeing with the change. */
export async function finishApplying(
  context: RepositoryContext,
  result: TeamResult,
  application: Application,
): Promise<void> {
  try {
    const { git } = await context.repository();
    await withPlan(git, {}, application.files, async (plan) => {
      await checkPlan(context, git.folder, plan);
      await write(context, result, application, plan);
    });
  } catch (error) {
    await context.commit((change) => {
      change.emit({ type: 'apply-ended', isDone: false, files: result.files });
      notify(change, USER, 'quiet', applyCutShort(messageOf(error)));
    });
  }
}

async function checkPlan(
  { team }: RepositoryContext,
  folder: string,
  { conflicts, inTheWay, changes }: Plan,
): Promise<void> {
  if (conflicts.length > 0) throw new ConflictingEdits(conflicts);
  if (inTheWay.length > 0) {
    throw new Refusal(
      'BLOCKED',
      `Nothing was changed. Files that git ignores would be overwritten: ${inTheWay.join(', ')}. Move them first.`,
    );
  }
  const unsaved: string[] = [];
  for (const { path } of changes)
    if (await team.env.workspace.editor.hasUnsavedChanges(join(folder, path))) unsaved.push(path);
  if (unsaved.length > 0) {
    throw new Refusal(
      'BLOCKED',
      `Nothing was changed. These files have unsaved edits: ${unsaved.join(', ')}. Save or revert them first.`,
    );
  }
}

async function write(
  context: RepositoryContext,
  { tip }: TeamResult,
  { base, lineEnds }: Application,
  plan: Plan,
): Promise<void> {
  const { git } = await context.repository();
  await plan.write();
  await restoreLineEnds(git, lineEnds);
  await record(context, { type: 'apply-ended', isDone: true, files: await countFiles(git, { from: base, to: tip }) });
}

/** The result of an archived team can still be applied, although its journal takes no more. */
async function record({ team }: RepositoryContext, event: TeamEvent): Promise<void> {
  if (!team.state.archived) await team.commit(USER, (change) => change.emit(event));
}
