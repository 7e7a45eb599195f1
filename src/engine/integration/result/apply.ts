// The only code that writes to the user's files in a team with worktrees: Apply, and its Undo.
import { join } from 'node:path';
import { ExpectedError } from '../../../expected-error';
import { changesIn, commit } from '../../../git/commits';
import { FilesInTheWay, finishWrite, type Staged, type WriteResult } from '../../../git/writing/file-writes';
import type { Git } from '../../../git/git';
import { keep } from '../../../git/refs';
import { checkAtRest } from '../../../git/repository';
import { stagePatch, stageRest, type StagedPatch } from '../../../git/writing/stage-patch';
import { resultOf } from '../../../team/fold/result';
import { notify } from '../../../team/mail/mailbox';
import type { Application, Patch } from '../../../team/merging/events';
import { applyFinished, applyRolledBack, applyUnfinished, whyRolledBack } from '../../../team/merging/notices';
import { USER } from '../../../team/model/names';
import { Refusal } from '../../../team/model/refusal';
import { exclusively, NotLocked } from '../../../workspace/exclusively';
import { asRefusal, diagnose } from '../../failures';
import type { Log } from '../../ports/environment';
import { ApplyFolders, newWriteName } from './apply-folders';
import type { RepositoryContext } from '../repository-context';

const APPLY_WAIT_MS = 30_000;

/** The user has changed the same lines as the team. */
export class ConflictingEdits extends Refusal {
  static override readonly className = 'ConflictingEdits';

  constructor(files: string[]) {
    super('BLOCKED', `Nothing was changed. Your own edits conflict with the change in: ${files.join(', ')}.`);
  }
}

/** For an Undo, `wanted.write` names the write to reverse. Returns the number of files written. */
export const apply = (context: RepositoryContext, wanted: Application): Promise<number> =>
  asOnlyWriter(context, () => stageAndWrite(context, wanted));

/** Finishes or rolls back an Apply or Undo that was cut short, if there is one, and tells the user which. */
export async function finishApplying(context: RepositoryContext): Promise<void> {
  const application = context.state.result?.applying;
  if (application) await asOnlyWriter(context, () => writeRest(context, application));
}

/** One team at a time writes to a repository's files, whichever process runs it. */
async function asOnlyWriter<T>(context: RepositoryContext, write: () => Promise<T>): Promise<T> {
  const { git } = await context.repository();
  const lock = join(await git.line(['rev-parse', '--absolute-git-dir']), 'muster-apply');
  return exclusively(lock, APPLY_WAIT_MS, write).catch((error: unknown) => {
    throw error instanceof NotLocked ? new Refusal('BLOCKED', nothingChanged(error.message)) : error;
  });
}

async function stageAndWrite(context: RepositoryContext, wanted: Application): Promise<number> {
  const applier = await Applier.for(context);
  const { staged, application } = await applier.stage(wanted, stagePatch);
  await context.team.commit(USER, (change) => change.emit({ type: 'apply-started', application }));
  const written = await applier.write(application);
  await applier.end(application, written);
  if (written?.outcome === 'finished') return staged.count;
  throw new Refusal('BLOCKED', `The change was not written. ${whyRolledBack(written)}`);
}

async function writeRest(context: RepositoryContext, application: Application): Promise<void> {
  const { isUndo } = application;
  const applier = await Applier.for(context);
  let written = await applier.write(application);
  if (!written) {
    try {
      // Keep the `files` of the first try, so that an Undo reverses what both tries wrote.
      const { write } = (await applier.stage({ ...application, write: undefined }, stageRest)).application;
      application = { ...application, write };
    } catch (error) {
      return applier.end(application, undefined, applyUnfinished(isUndo, diagnose(error, context.ports.log).cause));
    }
    const again = application;
    await context.commit((change) => change.emit({ type: 'apply-started', application: again }));
    written = await applier.write(application);
  }
  const notice =
    written?.outcome === 'finished' ? applyFinished(isUndo) : applyRolledBack(isUndo, whyRolledBack(written));
  await applier.end(application, written, notice);
}

class Applier {
  private constructor(
    private readonly context: RepositoryContext,
    private readonly git: Git,
    private readonly folders: ApplyFolders,
  ) {}

  static async for(context: RepositoryContext): Promise<Applier> {
    const { git } = await context.repository();
    return new Applier(context, git, await ApplyFolders.of(git, context.state.id));
  }

  /** Performs every step that can be refused, without changing any of the user's files. */
  async stage(wanted: Application, how: typeof stagePatch): Promise<{ staged: Staged; application: Application }> {
    const { git, folders } = this;
    const write = newWriteName();
    const undoable = resultOf(this.context.state).undo?.write;
    try {
      await Promise.all([checkAtRest(git), folders.keepOnly(undoable)]);
      await folders.prepare();
      const undoes = wanted.write && folders.pathOf(wanted.write);
      const plan = await how(git, { ...wanted.files, folder: folders.pathOf(write), undoes });
      if (plan.kind === 'conflict') throw new ConflictingEdits(plan.conflicts);
      await this.checkSaved(plan.staged.paths);
      return { staged: plan.staged, application: { ...wanted, files: await this.hold(plan, wanted.files), write } };
    } catch (error) {
      await folders.keepOnly(undoable);
      throw refusalOf(error, this.context.ports.log);
    }
  }

  /** Returns `undefined` if no write is staged, as for an Apply that began in a journal of format 1. */
  async write({ write }: Application): Promise<WriteResult | undefined> {
    return write === undefined ? undefined : finishWrite(this.git.folder, this.folders.pathOf(write));
  }

  async end({ base, write }: Application, written: WriteResult | undefined, notice?: string): Promise<void> {
    const { context } = this;
    const result = resultOf(context.state);
    const isDone = written?.outcome === 'finished';
    const left = { from: base, to: result.tip };
    const files = isDone ? (await changesIn(this.git, left, { renames: true })).length : result.files;
    await context.team.commit(USER, (change) => {
      const message = notice === undefined ? undefined : notify(change, USER, 'quiet', notice).id;
      change.emit({ type: 'apply-ended', isDone, files, message });
    });
    const holdsOriginals = written && (written.outcome === 'finished' || written.edited.length > 0);
    await this.folders.keepOnly(result.undo?.write, holdsOriginals ? write : undefined).catch(context.team.logError);
  }

  /** Returns the patch to be written, as commits that are safe from git's garbage collection. */
  private async hold(plan: StagedPatch, wanted: Patch): Promise<Patch> {
    if (plan.kind !== 'merged') return wanted;
    const { git } = this;
    const from = await commit(git, plan.files.from, undefined, 'The workspace before a change was applied');
    const to = await commit(git, plan.files.to, from, 'The workspace after a change was applied');
    await keep(git, this.context.state.id, to);
    return { from, to };
  }

  private async checkSaved(paths: string[]): Promise<void> {
    const { editor } = this.context.ports.workspace;
    const unsaved: string[] = [];
    for (const path of paths) if (await editor.hasUnsavedChanges(join(this.git.folder, path))) unsaved.push(path);
    if (unsaved.length > 0)
      throw new ExpectedError(`These files have unsaved edits: ${unsaved.join(', ')}. Save or revert them first.`);
  }
}

const nothingChanged = (cause: string): string => `Nothing was changed. ${cause}`;

function refusalOf(error: unknown, log: Log): Refusal {
  if (!(error instanceof FilesInTheWay)) return asRefusal(error, log, 'BLOCKED', nothingChanged);
  const cause = `Files that git ignores would be overwritten: ${error.paths.join(', ')}. Move them first.`;
  return new Refusal('BLOCKED', nothingChanged(cause));
}
