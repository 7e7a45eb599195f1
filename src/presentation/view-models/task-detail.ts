// One task, as the board opens it.
import type { Team } from '../../engine/team';
import { remarksOn } from '../../team/merging/remarks';
import { isBack } from '../../team/merging/state';
import { messageOf } from '../../team/model/refusal';
import type { Task } from '../../team/model/state';
import { scopeWarnings } from '../../team/tasks/board';
import type { Detail } from '../../view-messages/board';
import { oneLine, visible } from '../plain';
import type { Question } from '../questions';
import { taskFacts } from '../summaries';

/** How much of a diff the page shows. The diff editor has the rest. */
const DIFF_CHARS = 60_000;

export function actionsFor({ whyReadOnly }: Team, task: Task): Question['buttons'] {
  const { status, work, merges, verdict } = task;
  const hasFailed = isBack(task) && verdict?.outcome === 'failed';
  const changing: (Question['buttons'][number] | false)[] = [
    hasFailed && { title: 'Retry', command: 'muster.retryCheck' },
    hasFailed && { title: 'Accept Anyway', command: 'muster.acceptAnyway' },
    (status === 'pending' || status === 'in_progress') && { title: 'Assign…', command: 'muster.reassignTask' },
    status === 'in_progress' && !hasFailed && { title: 'Complete', command: 'muster.completeTask' },
    status === 'completed' && { title: 'Reopen', command: 'muster.reopenTask' },
  ];
  return [
    ...((work ?? merges[0]) ? [{ title: 'Open Diff', command: 'muster.reviewChanges' } as const] : []),
    ...(whyReadOnly ? [] : changing.filter((action) => action !== false)),
  ];
}

/** Asks git once for each state of a task's work, and calls `onAnswer` when it has answered. */
export function changeReader(onAnswer: () => void): (team: Team, task: Task) => Detail['change'] {
  let latest: { key: string; change: NonNullable<Detail['change']> } | undefined;
  return ({ id, integration }, task) => {
    if (!task.work && task.merges.length === 0) return undefined;
    const key = JSON.stringify([id, task.id, task.work, task.merges]);
    if (latest?.key === key) return latest.change;
    const { change } = (latest = { key, change: { diff: undefined, problem: undefined } });
    const shorten = (diff: string): string =>
      diff.length > DIFF_CHARS ? `${diff.slice(0, DIFF_CHARS).toWellFormed()}\n… Open Diff shows the rest.` : diff;
    void integration.review
      .diffText(task)
      .then(
        (diff) => Object.assign(change, { diff: visible(shorten(diff)) }),
        (error: unknown) => Object.assign(change, { problem: visible(messageOf(error)) }),
      )
      .then(onAnswer);
    return change;
  };
}

export function detailOf(team: Team, task: Task, change: Detail['change']): Detail {
  const { id, subject, description, result, verdict } = task;
  return {
    id,
    subject: oneLine(subject, 1000),
    facts: taskFacts(team.state, task).map(([name, value]) => [name, oneLine(value, 1000)]),
    warnings: scopeWarnings(team.state, task).map((warning) => oneLine(warning, 300)),
    description: visible(description),
    result: result ? visible(result) : undefined,
    check: verdict && {
      summary: visible(verdict.summary),
      remarks: remarksOn(verdict).map(({ heading, lines }) => ({ heading, lines: lines.map(visible) })),
      output: verdict.output && visible(verdict.output),
    },
    change,
    actions: actionsFor(team, task).map(({ title }) => title),
  };
}
