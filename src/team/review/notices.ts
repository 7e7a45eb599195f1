// The words in which a review reaches the owners of the work, the lead and the report.
import { paragraphs } from '../model/text';
import type { Finding } from './events';
import { blockingIn, type ReviewStanding } from './standing';

export const placeOfFinding = ({ path, line }: Finding): string | undefined =>
  path && (line === undefined ? path : `${path}:${line}`);

export const findingText = (finding: Finding): string =>
  [placeOfFinding(finding), finding.text].filter(Boolean).join(': ');

export const findingsList = (findings: Finding[]): string =>
  findings.map((finding) => `- ${findingText(finding)}`).join('\n');

export const findingsToMend = (subject: string, findings: Finding[]): string =>
  paragraphs(
    `An independent review of ${subject} has these blocking findings:`,
    findingsList(findings),
    'Mend each one that is real, with a test where one fits. If one is mistaken, leave the code as it is and say why: the user decides.',
  );

export function reviewSentence({ status, whyNot, requirements, findings }: ReviewStanding): string {
  if (status === 'reviewing') return 'The review is under way.';
  if (status === 'not-reviewed') return ['Not reviewed.', ...whyNot].join(' ');
  const blocking = blockingIn(findings).length;
  const met = `${requirements.filter(({ isMet }) => isMet).length} of ${requirements.length} requirements met`;
  const left = blocking === 1 ? '1 blocking finding' : `${blocking || 'no'} blocking finding${blocking ? 's' : ''}`;
  return [`Reviewed: ${met}, and ${left}.`, ...whyNot].join(' ');
}

/** For the lead, before it writes its report. */
export const reviewDigest = (standing: ReviewStanding | undefined): string | undefined =>
  standing &&
  paragraphs(
    reviewSentence(standing),
    findingsList(blockingIn(standing.findings)),
    standing.status === 'blocked' && 'These go to the user as they are. Say in your report where each stands.',
  );
