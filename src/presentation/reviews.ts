// The independent review, in words.
import { reviewRemarks } from '../team/merging/remarks';
import { known, type TeamState } from '../team/model/state';
import { paragraphs } from '../team/model/text';
import type { ReviewEvent } from '../team/review/events';
import { reviewSentence } from '../team/review/notices';
import { blockingIn, type ReviewStanding } from '../team/review/standing';
import { count, inMarkdown } from './plain';
import { listsMarkdown } from './results';

/** For the end of a row. */
export function reviewLabel({ status, findings }: ReviewStanding): string {
  if (status === 'blocked') return count(blockingIn(findings).length, 'blocking finding');
  if (status === 'passed') return findings.length > 0 ? `reviewed, ${count(findings.length, 'remark')}` : 'reviewed';
  return status.replace('-', ' ');
}

export const reviewMarkdown = (standing: ReviewStanding | undefined): string | undefined =>
  standing && paragraphs(inMarkdown(reviewSentence(standing), 2000), listsMarkdown(reviewRemarks(standing)));

/** A line of progress. */
export function reviewProgress(state: TeamState, event: ReviewEvent): string | undefined {
  if (event.type === 'review-started')
    return event.reviewer && `${event.reviewer} reviews ${event.task ?? 'the change'}`;
  const subject = known(state.reviews[event.review], 'a review').task ?? 'the change';
  if (!event.verdict) return `There is no review of ${subject}. ${event.whyNot ?? ''}`;
  const { length } = blockingIn(event.verdict.findings);
  const found = length > 0 ? count(length, 'blocking finding') : 'no blocking finding';
  return `The review of ${subject} has ${found}${event.isSentBack ? ', so the work goes back' : ''}`;
}
