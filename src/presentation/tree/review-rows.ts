import type { Team } from '../../engine/team';
import type { Finding, Requirement } from '../../team/review/events';
import { findingText, placeOfFinding, reviewSentence } from '../../team/review/notices';
import { reviewStanding, type ReviewStanding } from '../../team/review/standing';
import { reviewLabel } from '../reviews';
import { row, type Look, type Row } from './row';

const MAX_ROWS = 100;

const ICONS: Record<ReviewStanding['status'], Look['icon']> = {
  reviewing: ['eye'],
  passed: ['pass-filled', 'testing.iconPassed'],
  blocked: ['error', 'testing.iconFailed'],
  'not-reviewed': ['eye-closed', 'list.warningForeground'],
};

const findingLook = (finding: Finding, index: number): Look => ({
  id: `review/finding/${index}`,
  label: finding.text,
  description: placeOfFinding(finding),
  tooltip: [findingText(finding)],
  icon: finding.isBlocking ? ICONS.blocked : ['comment'],
  onClick: 'muster.reviewChanges',
});

const metLook = ({ text, evidence }: Requirement, index: number): Look => ({
  id: `review/met/${index}`,
  label: text,
  description: evidence,
  tooltip: [`Met: ${text}`, evidence],
  icon: ['check'],
});

/** Requirements that are not met get no row of their own, because they are among the findings. */
export function reviewRows(team: Team): Row[] {
  const standing = reviewStanding(team.state);
  if (!standing) return [];
  const { status, findings, requirements, whyNot, reviews } = standing;
  const met = requirements.filter(({ isMet }) => isMet);
  const looks = [...findings.map(findingLook), ...met.map(metLook)].slice(0, MAX_ROWS);
  const reviewer = reviews.at(-1)?.reviewer;
  const look: Look = {
    // The editor remembers by id whether a row is open.
    id: `review/${status}`,
    label: reviewLabel(standing).replace(/^./, (first) => first.toUpperCase()),
    description: whyNot[0] ?? (requirements.length > 0 ? `${met.length} of ${requirements.length} met` : undefined),
    tooltip: [reviewSentence(standing)],
    icon: ICONS[status],
    onClick: reviewer === undefined ? undefined : 'muster.openTranscript',
    children: looks.length > 0 ? looks.map((one) => row(team, {}, one)) : undefined,
    collapsed: status === 'passed',
  };
  return [row(team, { member: reviewer }, look)];
}
