// The public shape of a review, for the exported API and the command's JSON.
import type { TeamState } from '../model/state';
import { compact } from '../model/views';
import { reviewSentence } from './notices';
import { reviewStanding, type ReviewStanding } from './standing';

export interface ReviewView {
  status: ReviewStanding['status'];
  summary: string;
  commits: string[];
  requirements: { text: string; met: boolean; evidence: string }[];
  findings: { text: string; blocking: boolean; path?: string; line?: number; task?: string }[];
}

export function reviewView(state: TeamState): ReviewView | undefined {
  const standing = reviewStanding(state);
  return (
    standing && {
      status: standing.status,
      summary: reviewSentence(standing),
      commits: standing.reviews.flatMap(({ verdict, commit }) => (verdict ? commit : [])),
      requirements: standing.requirements.map(({ text, isMet, evidence }) => ({ text, met: isMet, evidence })),
      findings: standing.findings.map(({ text, isBlocking, path, line, task }) =>
        compact({ text, blocking: isBlocking, path, line, task }),
      ),
    }
  );
}
