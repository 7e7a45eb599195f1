// Getting a review ready, and tying its findings to the lines and tasks that they are about.
import { posix } from 'node:path';
import { isBug } from '../../../expected-error';
import { carry, changesIn } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { shownContentOf } from '../../../git/shown-content';
import type { Merge, Patch, Verdict } from '../../../team/merging/events';
import { messageOf, Refusal } from '../../../team/model/refusal';
import { taskOf } from '../../../team/model/state';
import type { Finding } from '../../../team/review/events';
import { VERDICT_TOOL, type PreparedReview } from '../../../team/review/rounds';
import { judgeModel } from '../../profiles/judge-model';
import type { RepositoryContext } from '../repository-context';
import type { Review } from '../result/review';
import { blindCommit, boundedDiff } from './judged-change';
import { reviewMaterial } from './review-material';
import instructions from './reviewer.md?raw';

const DIFF_BYTES = 80_000;
const QUOTE_LENGTH = 200;

/** A patch of everything that a task has merged, ending at the files as its latest merge left them. */
async function withEarlierRounds(git: Git, latest: Patch, earlier: Merge[]): Promise<Patch> {
  let { from } = latest;
  for (const round of earlier.toReversed()) {
    const { tree, conflicts } = await carry(git, { from: round.to, to: round.from }, from);
    if (conflicts.length > 0) break;
    from = tree;
  }
  return { from, to: latest.to };
}

/** `work` is the whole change, or a merge that is about to be stored. */
export async function prepareReview(
  context: RepositoryContext,
  work: Patch & { task?: string },
  check: Verdict | undefined,
): Promise<PreparedReview> {
  const { state, ports } = context;
  const subject = { commit: work.to, task: work.task };
  const task = work.task === undefined ? undefined : taskOf(state, work.task);
  try {
    const model = await judgeModel(ports, state);
    const { git } = await context.repository();
    const patch = await withEarlierRounds(git, work, task?.merges ?? []);
    const [commit, diff] = await Promise.all([blindCommit(context, patch), boundedDiff(git, patch, DIFF_BYTES)]);
    const brief = {
      kind: 'reviewer',
      model,
      description: `reviews ${task?.id ?? 'the change'}`,
      instructions: instructions.trim(),
      material: reviewMaterial(state, task, check, diff),
      commit,
      verdictTool: VERDICT_TOOL,
    };
    return { ...subject, brief };
  } catch (error) {
    if (isBug(error) || context.signal.aborted) throw error;
    return { ...subject, whyNot: messageOf(error) };
  }
}

/** A model may give a path from the top of the repository, from its own folder, or as the diff's header has it. */
export async function placeFindings(
  context: RepositoryContext,
  review: Review,
  commit: string,
  findings: Finding[],
): Promise<Finding[]> {
  const { git, prefix } = await context.repository();
  const changes = await changesIn(git, { from: review.requireResult().base, to: commit });
  const placed: Finding[] = [];
  for (const finding of findings) {
    const written = posix.normalize(finding.path?.replaceAll('\\', '/') ?? '');
    const change = [written, prefix + written, written.replace(/^[ab]\//, '')]
      .map((one) => changes.find(({ path }) => path === one))
      .find(Boolean);
    if (!change) {
      placed.push(finding);
      continue;
    }
    const { path, isDeleted } = change;
    const lines = isDeleted ? [] : (await shownContentOf(git, commit, path)).toString().split('\n');
    const quote = lines[(finding.line ?? 0) - 1]?.trim().slice(0, QUOTE_LENGTH).toWellFormed();
    const line = quote === undefined ? undefined : finding.line;
    const task = await review.taskAt(commit, path, line).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    placed.push({ ...finding, path, line, quote, task: task?.id });
  }
  return placed;
}
