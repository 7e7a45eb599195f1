// The remarks that accompany a verdict. The lead's mail, the report and the editor all use the same words.
import { excerpt, paragraphs } from '../model/text';
import { taskOf, type TeamState } from '../model/state';
import { findingText } from '../review/notices';
import { blockingIn, reviewStanding, type ReviewStanding } from '../review/standing';
import type { CheckProblem, Verdict } from './events';
import { unapplied } from './result';

const MAX_LISTED = 30;
const MAX_NAMED = 10;
const LINE_LENGTH = 1500;

export interface Remarks {
  heading: string;
  lines: string[];
}

function listed(heading: string, items: string[] = []): Remarks[] {
  const lines = items.slice(0, MAX_LISTED).map((item) => excerpt(item, LINE_LENGTH));
  if (items.length > MAX_LISTED) lines.push(`and ${items.length - MAX_LISTED} more`);
  return lines.length > 0 ? [{ heading, lines }] : [];
}

export const remarksOn = (verdict: Pick<Verdict, 'flags' | 'oldFailures'> | undefined): Remarks[] => [
  ...listed('Changes that may weaken the check:', verdict?.flags),
  ...listed('Tests that fail without this change too:', verdict?.oldFailures),
];

export const reviewRemarks = ({ findings }: Pick<ReviewStanding, 'findings'>): Remarks[] => [
  ...listed('Blocking findings of the review:', blockingIn(findings).map(findingText)),
  ...listed('Other findings of the review:', findings.filter(({ isBlocking }) => !isBlocking).map(findingText)),
];

/** Indented, so that Markdown too takes each line as it is. */
export const indented = (remarks: Remarks[]): string =>
  paragraphs(...remarks.flatMap(({ heading, lines }) => [heading, lines.map((line) => `    ${line}`).join('\n')]));

export const remarksText = (verdict: Pick<Verdict, 'flags' | 'oldFailures'> | undefined): string =>
  indented(remarksOn(verdict));

/** A shortened list of names, for use inside a sentence. */
export const someOf = (names: string[]): string =>
  [...names.slice(0, MAX_NAMED).map((name) => excerpt(name, 120)), ...(names.length > MAX_NAMED ? ['…'] : [])].join(
    ', ',
  );

export function withFlags(verdict: Verdict, more: string[]): Verdict {
  const flags = [...new Set([...(verdict.flags ?? []), ...more])];
  return flags.length > 0 ? { ...verdict, flags } : verdict;
}

/** `later` are the tasks that were on top of this one when it was checked, and `joined` the files that kept both sides. */
export function withCircumstances(verdict: Verdict, later: string[], joined: string[]): Verdict {
  const notes = [
    later.length > 0 && `(together with ${someOf(later)})`,
    joined.length > 0 && `(the lines that both sides added are kept in ${someOf(joined)})`,
  ];
  return { ...verdict, summary: [verdict.summary, ...notes].filter(Boolean).join(' ') };
}

export const flagOnTask = (task: string, flag: string): string => `${task}: ${flag}`;

/** The flags on the tasks that make up the change, and those of `found` that no task has. */
export function flagsOnTheWhole(state: TeamState, found: string[]): string[] {
  const tasks = (state.result ? unapplied(state.result) : []).map(({ task }) => taskOf(state, task));
  const onTasks = tasks.flatMap(({ id, verdict }) => (verdict?.flags ?? []).map((flag) => ({ id, flag })));
  return [
    ...onTasks.map(({ id, flag }) => flagOnTask(id, flag)),
    ...found.filter((one) => !onTasks.some(({ flag }) => flag === one)),
  ];
}

/** The warnings from this goal's review that the report must include. */
function reviewWarnings(state: TeamState): string | undefined {
  const standing = state.reviews.at(-1)?.goal === state.goals.length ? reviewStanding(state) : undefined;
  if (!standing) return undefined;
  return paragraphs(
    standing.whyNot.length > 0 && indented(listed('Not reviewed:', standing.whyNot)),
    indented(reviewRemarks({ findings: blockingIn(standing.findings) })),
  );
}

/** Muster's part comes first, where nothing that the lead writes can hide it. */
export function withRemarks(state: TeamState, report: string): string {
  const { flags, verdict } = state.unreported;
  const notes = state.providerNotes.filter(({ goal }) => goal === state.goals.length).map(({ text }) => text);
  const isKnownToFail = verdict?.outcome === 'unchecked' && verdict.output !== undefined;
  const remarks = paragraphs(
    isKnownToFail && 'The whole change does not pass the check, but the check also failed before the change.',
    remarksText({ flags: [...new Set([...flags, ...(verdict?.flags ?? [])])], oldFailures: verdict?.oldFailures }),
    reviewWarnings(state),
    indented(listed('A provider failed during this goal:', [...new Set(notes)])),
  );
  return remarks ? paragraphs('**From Muster**', remarks, '---', report) : report;
}

/** Describes the problem, as the start of a sentence. */
export function problemText({ step, cause, failingTests, blocked }: Omit<CheckProblem, 'command' | 'output'>): string {
  if (blocked) return `The ${step} fails in the sandbox`;
  if (cause === 'missing') return `The ${step} needs a program that is missing`;
  if (cause === 'timeout') return `The ${step} times out`;
  if (!failingTests) return step === 'setup' ? 'The setup fails' : 'The check fails already';
  return failingTests.length === 1 ? '1 test fails already' : `${failingTests.length} tests fail already`;
}
