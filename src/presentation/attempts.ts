// A team's attempts as the tree, the command and the API show them.
import { runsOn, verdictOn } from '../team/attempts/report';
import { attemptsOf, chosenAttempt, findAttempt } from '../team/attempts/state';
import type { Verdict } from '../team/merging/events';
import { isFailure } from '../team/merging/state';
import type { TeamEvent } from '../team/model/events';
import type { Spend } from '../team/model/spend';
import type { Attempt, Task, TeamState } from '../team/model/state';
import { outcomeText } from './results';
import { spendText } from './spending';

export interface AttemptView {
  number: number;
  member: string;
  task: string;
  host: string;
  model?: string;
  status: 'working' | 'checking' | 'passed' | 'chosen' | 'not-chosen' | 'dropped';
  verdict?: Verdict;
  assessment?: string;
  /** Why it was chosen or dropped. */
  reason?: string;
  hasChange: boolean;
  spend: Spend;
}

function statusOf(state: TeamState, attempt: Attempt): AttemptView['status'] {
  const { status } = attempt.task;
  if (attempt === chosenAttempt(state)) return 'chosen';
  if (attempt.whyDropped !== undefined) return 'dropped';
  if (status === 'verifying') return 'checking';
  if (state.attempts?.choice) return 'not-chosen';
  return status === 'completed' ? 'passed' : 'working';
}

export function attemptView(state: TeamState, attempt: Attempt): AttemptView {
  const { task, member, assessment, whyDropped } = attempt;
  const status = statusOf(state, attempt);
  return {
    number: attemptsOf(state).indexOf(attempt) + 1,
    member: member.name,
    task: task.id,
    host: member.profile.host,
    model: member.profile.model,
    status,
    verdict: task.verdict && structuredClone(task.verdict),
    assessment,
    reason: status === 'chosen' ? state.attempts?.choice?.reason : whyDropped,
    hasChange: task.work !== undefined || task.merges.length > 0,
    spend: { ...member.spend },
  };
}

export const attemptViews = (state: TeamState): AttemptView[] =>
  attemptsOf(state).map((attempt) => attemptView(state, attempt));

const STATUS_TEXTS: Record<AttemptView['status'], string> = {
  working: 'working',
  checking: 'being checked',
  passed: 'handed in',
  chosen: 'chosen',
  'not-chosen': 'not chosen',
  dropped: 'dropped',
};

/** Describes the attempt's status and verdict, as in "not chosen, check passed". */
export function attemptStanding({ status, verdict }: AttemptView): string {
  const isPast = status === 'checking' || (status === 'working' && !isFailure(verdict));
  return [STATUS_TEXTS[status], verdict && !isPast && outcomeText(verdict)].filter(Boolean).join(', ');
}

/** The cells of an attempt's table row: its name, what it runs on, its status and what it has used. */
export const attemptCells = (state: TeamState, attempt: Attempt): string[] => [
  attempt.member.name,
  runsOn(attempt),
  attemptStanding(attemptView(state, attempt)),
  spendText(attempt.member.spend),
];

/** The title of a task's diff. All attempts have the same subject, so an attempt is identified by its member's name. */
export const diffTitle = (state: TeamState, task: Task): string =>
  `${attemptsOf(state).find((one) => one.task === task)?.member.name ?? task.id}: ${task.subject}`;

/** Shown at the start of a goal that has attempts, instead of the sentence that says what the lead runs on. */
export function attemptsNotice(state: TeamState): string | undefined {
  const all = attemptsOf(state);
  if (all.length === 0 || state.goals.length > 1) return undefined;
  return `${all.length} attempts run side by side, on ${[...new Set(all.map(runsOn))].join(' and ')}.`;
}

/** One line for each attempt, saying why it was dropped or what the check and the judge said about it. */
export const verdictLines = (state: TeamState): string[] =>
  attemptsOf(state).flatMap((attempt) => (verdictOn(attempt) ? `${attempt.member.name}: ${verdictOn(attempt)}` : []));

/** A line of progress, if the event is about the attempts. */
export function attemptsHeadline(state: TeamState, event: TeamEvent): string | undefined {
  const nameOf = (task: string): string => findAttempt(state, task).member.name;
  if (event.type === 'attempt-dropped') return `${nameOf(event.task)} is dropped. ${event.reason}`;
  if (event.type === 'comparison-started') return `A judge is comparing ${event.comparison.candidates.length} attempts`;
  return event.type === 'attempt-chosen' ? `${nameOf(event.choice.task)} is chosen. ${event.choice.reason}` : undefined;
}
