// Where the team's change stands with its review. A verdict counts only for the commit that its reviewer saw.
import { currentFormOf, isSameChange, unapplied } from '../merging/result';
import { taskOf, type TeamState } from '../model/state';
import type { Finding, Requirement, ReviewRecord } from './events';

export interface ReviewStanding {
  status: 'reviewing' | 'passed' | 'blocked' | 'not-reviewed';
  /** Sentences that say which work has no verdict, and why. */
  whyNot: string[];
  requirements: Requirement[];
  /** Blocking ones first. */
  findings: Finding[];
  /** The reviews that apply to the current change. */
  reviews: ReviewRecord[];
}

export const blockingIn = (findings: Finding[] = []): Finding[] => findings.filter(({ isBlocking }) => isBlocking);

/** The latest review of one task, or else of the whole change. */
export const latestReview = ({ reviews }: TeamState, task?: string): ReviewRecord | undefined =>
  reviews.findLast((review) => review.task === task);

/** Whether the reviewed work is unchanged since the review. */
export function isCurrent(state: TeamState, { commit, task }: ReviewRecord): boolean {
  const { result } = state;
  if (!result) return false;
  return task === undefined ? isSameChange(result, commit) : taskOf(state, task).merges.at(-1)?.to === commit;
}

function combine(state: TeamState, reviews: ReviewRecord[], gaps: string[]): ReviewStanding {
  const all = reviews.flatMap(({ verdict }) => verdict?.findings ?? []);
  const blocking = blockingIn(all);
  const failures = reviews.flatMap(({ task, whyNot }) => (whyNot ? `${task ? `${task}: ` : ''}${whyNot}` : []));
  const whyNot = [...failures, ...gaps];
  const ended = blocking.length > 0 ? 'blocked' : whyNot.length > 0 ? 'not-reviewed' : 'passed';
  return {
    status: reviews.some((review) => state.openReviews.has(review)) ? 'reviewing' : ended,
    whyNot,
    requirements: reviews.flatMap(({ verdict }) => verdict?.requirements ?? []),
    findings: [...blocking, ...all.filter(({ isBlocking }) => !isBlocking)],
    reviews,
  };
}

/**
 * The review status of the unapplied work or, if all is applied, of the applied work. `undefined` if no part of that
 * work has had a review.
 */
export function reviewStanding(state: TeamState): ReviewStanding | undefined {
  const { result } = state;
  if (!result || state.reviews.length === 0 || result.wasDiscarded) return undefined;
  const merges = result.files > 0 ? unapplied(result) : result.merges;
  if (merges.length === 0) return undefined;
  const whole = latestReview(state);
  if (whole && isCurrent(state, whole)) return combine(state, [whole], []);

  const latest = new Map(state.reviews.map((review) => [review.task, review]));
  const tasks = [...new Set(merges.map(({ task }) => task))];
  const ofTasks = tasks.flatMap((task) => latest.get(task) ?? []);
  const current = ofTasks.filter((review) => isCurrent(state, review));
  if (current.length > 0) {
    const missed = tasks.filter((task) => !current.some((review) => review.task === task));
    return combine(
      state,
      current,
      missed.length > 0 ? [`No reviewer has seen the latest version of ${missed.join(', ')}.`] : [],
    );
  }
  const hadReview =
    ofTasks.length > 0 || (whole && merges.some(({ to }) => to === currentFormOf(result, whole.commit)));
  return hadReview ? combine(state, [], ['More has been merged since the last review.']) : undefined;
}

export function taskReviewStanding(state: TeamState, task: string): ReviewStanding | undefined {
  const review = latestReview(state, task);
  return review && isCurrent(state, review) ? combine(state, [review], []) : undefined;
}
