// What a team has to show for its goal: the report, the evidence and the files.
import type { Team } from '../../engine/team';
import type { FileChange } from '../../git/commits';
import { runsOn, verdictOn } from '../../team/attempts/report';
import { attemptsOf } from '../../team/attempts/state';
import { canBeTaken } from '../../team/attempts/take';
import type { Verdict } from '../../team/merging/events';
import { remarksOn, type Remarks } from '../../team/merging/remarks';
import { isPartlyApplied } from '../../team/merging/result';
import { openGoal, type Attempt, type Task, type TeamState } from '../../team/model/state';
import { placeOfFinding, reviewSentence } from '../../team/review/notices';
import { reviewStanding, type ReviewStanding } from '../../team/review/standing';
import type { Tone } from '../../view-messages/board';
import type { ShownAttempt, ShownCheck, ShownResult, ShownReview } from '../../view-messages/result';
import { attemptStanding, attemptView } from '../attempts';
import { personOf } from '../members';
import { oneLine, visible } from '../plain';
import { powerWarning } from '../powerful-files';
import { outcomeText } from '../results';
import { reviewLabel } from '../reviews';
import { spendText } from '../spending';
import { verdictTone } from './board';
import { tasksOfChange, type ChangedFilesReader } from './changed-files';

const REVIEW_TONES: Record<ReviewStanding['status'], Tone | undefined> = {
  reviewing: undefined,
  passed: 'good',
  blocked: 'bad',
  'not-reviewed': 'doubtful',
};

const shownVerdict = (verdict: Verdict): ShownCheck => ({
  label: outcomeText(verdict),
  tone: verdictTone(verdict),
  summary: visible(verdict.summary),
  output: verdict.output && visible(verdict.output.replace(/^\n+/, '')),
});

/** While another check is due, the last verdict covers only a part of the change, so it is not shown. */
function checkOf({ finalCheck: { isDue, verdict } }: TeamState, hasChange: boolean): ShownCheck | undefined {
  if (isDue) return { label: 'not checked yet', summary: 'The whole change is checked once every task is done.' };
  if (verdict) return shownVerdict(verdict);
  return hasChange ? { label: 'unchecked', tone: 'doubtful', summary: 'No check has run on this change.' } : undefined;
}

function selectionOf({ integration }: Team, changes: FileChange[], leftOut: string[]): ShownResult['selection'] {
  const out = new Set(leftOut);
  const files = changes.map(({ path }) => path).filter((path) => !out.has(path));
  const standing = files.length < changes.length ? integration.parts.standing(files) : undefined;
  const checking = { label: 'checking', summary: 'The check is running on these files, without the rest.' };
  const isChecking = standing === 'checking';
  return standing && { files, isChecking, check: isChecking ? checking : shownVerdict(standing) };
}

function reviewOf(state: TeamState, hasChange: boolean): ShownReview | undefined {
  const standing = reviewStanding(state);
  const none = { label: 'not reviewed', summary: 'No reviewer has read this change.', findings: [], met: [] };
  if (!standing) return hasChange ? none : undefined;
  return {
    label: reviewLabel(standing),
    tone: REVIEW_TONES[standing.status],
    summary: visible(reviewSentence(standing)),
    reviewer: standing.reviews.at(-1)?.reviewer,
    findings: standing.findings.map((finding) => ({
      text: visible(finding.text),
      isBlocking: finding.isBlocking,
      path: finding.path,
      place: finding.path && oneLine(placeOfFinding(finding) ?? '', 500),
    })),
    met: standing.requirements
      .filter(({ isMet }) => isMet)
      .map(({ text, evidence }) => ({ text: visible(text), evidence: visible(evidence) })),
  };
}

function attemptOf({ state, whyReadOnly }: Team, attempt: Attempt): ShownAttempt {
  const view = attemptView(state, attempt);
  return {
    ...personOf(state, view.member),
    task: view.task,
    runsOn: oneLine(runsOn(attempt)),
    standing: attemptStanding(view),
    tone: view.status === 'chosen' ? 'good' : view.status === 'dropped' ? 'bad' : undefined,
    verdict: oneLine(verdictOn(attempt), 1000),
    spend: spendText(view.spend),
    hasChange: view.hasChange,
    canBeTaken: !whyReadOnly && canBeTaken(state, attempt),
  };
}

/**
 * Lists the tasks that were merged without passing, with the reasons. A reason that the whole change shares is not
 * repeated.
 */
function uncheckedTasks(tasks: Task[], whole: Verdict | undefined): Remarks[] {
  const lines = tasks.flatMap(({ id, verdict }) =>
    verdict && verdict.outcome !== 'passed' && verdict.summary !== whole?.summary ? `${id}: ${verdict.summary}` : [],
  );
  return lines.length > 0 ? [{ heading: 'Tasks that were merged without passing a check of their own:', lines }] : [];
}

function reportOf(state: TeamState): ShownResult['report'] {
  const goal = state.goals.findLast(({ report }) => report !== undefined);
  return goal && { goal: oneLine(goal.text, 300), text: visible(goal.report ?? ''), isEarlier: !!openGoal(state) };
}

function whyNoChange({ isolation, result }: TeamState): string {
  if (isolation === 'shared') return 'The team edits your folder directly. Source Control shows its changes.';
  return result?.wasDiscarded ? 'The change was discarded.' : 'No file has been changed.';
}

export function resultOf(team: Team, reader: ChangedFilesReader, leftOut: string[] = []): ShownResult {
  const { state } = team;
  const result = state.result && (state.result.files > 0 || state.result.undo) ? state.result : undefined;
  const { changes = [], groups, problem } = result ? reader.of(team, result) : {};
  const { verdict } = state.finalCheck;
  const cautions = [
    powerWarning(result?.files ? changes : []) ?? [],
    remarksOn(verdict),
    uncheckedTasks(result ? tasksOfChange(state, result) : [], verdict),
  ].flat();
  return {
    report: reportOf(state),
    attempts: attemptsOf(state).map((attempt) => attemptOf(team, attempt)),
    check: checkOf(state, result !== undefined),
    review: reviewOf(state, result !== undefined),
    cautions: cautions.map(({ heading, lines }) => ({ heading, lines: lines.map(visible) })),
    change: result && {
      base: result.base,
      tip: result.tip,
      isApplied: result.files === 0,
      isRest: isPartlyApplied(result),
      canBeUndone: !!result.undo,
      groups,
      problem,
    },
    selection: selectionOf(team, changes, leftOut),
    noChange: result ? undefined : whyNoChange(state),
  };
}
