import { known, type Goal, type TeamState } from '../model/state';
import type { ReviewEvent } from '../review/events';

/** What a later review needs to know about the moment when a goal starts. */
export const reviewFactsOf = ({ messages, result }: TeamState): Pick<Goal, 'reviewFrom' | 'addsToChange'> => ({
  reviewFrom: messages.length,
  addsToChange: Boolean(result?.files),
});

export function applyReviewEvent({ reviews, openReviews, goals }: TeamState, event: ReviewEvent): void {
  if (event.type === 'review-started') {
    const { commit, task, reviewer } = event;
    const review = { index: reviews.length, goal: goals.length, commit, task, reviewer };
    reviews.push(review);
    openReviews.add(review);
    return;
  }
  const { verdict, whyNot, isSentBack } = event;
  openReviews.delete(Object.assign(known(reviews[event.review], 'a review'), { verdict, whyNot, isSentBack }));
}
