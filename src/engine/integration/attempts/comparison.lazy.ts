// Shows the attempts that passed to a judge, without revealing who made them.
import { isBug } from '../../../expected-error';
import { treeOf, unifiedDiff } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { chooseAttempt, labelOf, PICK_TOOL } from '../../../team/attempts/choice';
import { ALL_THE_SAME, fallbackReason } from '../../../team/attempts/report';
import { attemptsOf, contenders, isComparisonDue } from '../../../team/attempts/state';
import { startJudge } from '../../../team/members/judges';
import type { Verdict } from '../../../team/merging/events';
import { remarksText } from '../../../team/merging/remarks';
import { messageOf } from '../../../team/model/refusal';
import { known, type Task, type TeamState } from '../../../team/model/state';
import { paragraphs } from '../../../team/model/text';
import { judgeModel } from '../../profiles/judge-model';
import type { RepositoryContext } from '../repository-context';
import { boundedDiff } from '../review/judged-change';
import { usersWords } from '../review/review-material';
import instructions from './judge.md?raw';

/** The size limit for all the diffs together. */
const DIFF_BYTES = 120_000;
const BEST_FIRST: Verdict['outcome'][] = ['passed', 'flaky', 'unchecked', 'accepted'];

interface Candidate {
  task: Task;
  /** A tree is used because a commit's message could name its author. */
  tree: string;
  diff: string;
  size: number;
}

async function candidateOf(git: Git, task: Task, bytes: number): Promise<Candidate> {
  const work = known(task.work, 'the work of an attempt');
  const [tree, diff, whole] = await Promise.all([
    treeOf(git, work.to),
    boundedDiff(git, work, bytes),
    unifiedDiff(git, work),
  ]);
  return { task, tree, diff, size: whole.length };
}

function bestWithoutJudge(candidates: Candidate[]): string {
  const doubt = ({ task: { verdict } }: Candidate): number =>
    BEST_FIRST.indexOf(verdict?.outcome ?? 'unchecked') + (verdict?.flags ? BEST_FIRST.length : 0);
  return known(candidates.toSorted((a, b) => doubt(a) - doubt(b) || a.size - b.size)[0], 'an attempt').task.id;
}

function materialOf(state: TeamState, candidates: Candidate[]): string {
  const changes = candidates.map(({ task, tree, diff }, index) =>
    paragraphs(`## Change ${labelOf(index)}, tree ${tree}`, task.verdict?.summary, remarksText(task.verdict), diff),
  );
  // An author may have signed its work.
  const names = new RegExp(
    attemptsOf(state)
      .map(({ member }) => member.name)
      .join('|'),
    'g',
  );
  return paragraphs(
    '## What was asked for',
    usersWords(state),
    'In the diffs, added lines have their numbers. `git diff HEAD <tree> -- <path>` shows any part that is left out.',
    paragraphs(...changes).replace(names, '[author]'),
  );
}

/** Starts the judge, or chooses at once if there is nothing to compare or no model to do it. */
export async function compareAttempts(context: RepositoryContext): Promise<void> {
  const { state, ports } = context;
  const { git } = await context.repository();
  const revisions = (): string =>
    contenders(state)
      .map(({ task }) => `${task.id}@${task.revision}`)
      .join();
  const [tasks, before] = [contenders(state).map(({ task }) => task), revisions()];
  const candidates = await Promise.all(tasks.map((task) => candidateOf(git, task, DIFF_BYTES / tasks.length)));
  // Sort by hash, so that the order reveals neither how the user listed the models nor which finished first.
  candidates.sort((a, b) => a.tree.localeCompare(b.tree));
  const fallback = bestWithoutJudge(candidates);
  const model = await judgeModel(ports, state).catch((error: unknown) => {
    if (isBug(error)) throw error;
    return { whyNone: messageOf(error) };
  });

  await context.commit((change) => {
    if (!isComparisonDue(state) || revisions() !== before) return;
    if (new Set(candidates.map(({ tree }) => tree)).size === 1) {
      chooseAttempt(change, { task: fallback, by: 'muster', reason: ALL_THE_SAME });
    } else if ('whyNone' in model) {
      chooseAttempt(change, { task: fallback, by: 'muster', reason: fallbackReason(model.whyNone) });
    } else {
      const { name: judge } = startJudge(change, {
        kind: 'judge',
        model,
        description: 'compares the attempts',
        instructions: instructions.trim(),
        material: materialOf(state, candidates),
        commit: known(state.result, 'a base').tip,
        verdictTool: PICK_TOOL,
      });
      const comparison = { judge, candidates: candidates.map(({ task }) => task.id), fallback };
      change.emit({ type: 'comparison-started', comparison });
    }
  });
}
