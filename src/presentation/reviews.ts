// The independent review, in words.
import { reviewRemarks } from '../team/merging/remarks';
import { isSameChange } from '../team/merging/result';
import { known, type TeamState } from '../team/model/state';
import { paragraphs } from '../team/model/text';
import type { Finding, ReviewEvent } from '../team/review/events';
import { reviewSentence } from '../team/review/notices';
import { blockingIn, reviewStanding, type ReviewStanding } from '../team/review/standing';
import { count, inMarkdown } from './plain';
import { listsMarkdown } from './results';

/** A short label for the end of a row. */
export function reviewLabel({ status, findings }: ReviewStanding): string {
  if (status === 'blocked') return count(blockingIn(findings).length, 'blocking finding');
  if (status === 'passed') return findings.length > 0 ? `reviewed, ${count(findings.length, 'remark')}` : 'reviewed';
  return status.replace('-', ' ');
}

export const reviewMarkdown = (standing: ReviewStanding | undefined): string | undefined =>
  standing && paragraphs(inMarkdown(reviewSentence(standing), 2000), listsMarkdown(reviewRemarks(standing)));

/**
 * The review's findings for one file, in the diff of `task` if that is given, or else in the whole change up to the
 * commit `newer`.
 */
export function findingsIn(state: TeamState, file: { path: string; newer: string; task?: string }): Finding[] {
  const findings = reviewStanding(state)?.findings.filter(({ path }) => path === file.path) ?? [];
  if (file.task !== undefined) return findings.filter(({ task }) => task === file.task);
  return state.result && isSameChange(state.result, file.newer) ? findings : [];
}

/**
 * The finding's line number, from 1. Later work may have moved the line, so this picks the nearest line with the quoted
 * text.
 */
export function lineOf({ line = 1, quote }: Finding, lines: string[]): number {
  const same = lines.flatMap((text, index) => (quote && text.trim().startsWith(quote) ? index + 1 : []));
  return same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? Math.min(line, lines.length);
}

/** The progress line for a review event. */
export function reviewProgress(state: TeamState, event: ReviewEvent): string | undefined {
  if (event.type === 'review-started')
    return event.reviewer && `${event.reviewer} reviews ${event.task ?? 'the change'}`;
  const subject = known(state.reviews[event.review], 'a review').task ?? 'the change';
  if (!event.verdict) return `There is no review of ${subject}. ${event.whyNot ?? ''}`;
  const { length } = blockingIn(event.verdict.findings);
  const found = length > 0 ? count(length, 'blocking finding') : 'no blocking finding';
  return `The review of ${subject} has ${found}${event.isSentBack ? ', so the work goes back' : ''}`;
}
