// A team's change and its checks, in words.
import type { FileChange } from '../git/commits';
import type { ProjectCommands, Verdict } from '../team/merging/events';
import { remarksOn, type Remarks } from '../team/merging/remarks';
import { isBack, isReadyForFinalCheck } from '../team/merging/state';
import { paragraphs } from '../team/model/text';
import type { Task, TeamState } from '../team/model/state';
import { count, inMarkdown } from './plain';
import { powerWarning } from './powerful-files';

const MAX_LISTED_FILES = 30;

const OUTCOME_TEXTS: Record<Verdict['outcome'], string> = {
  passed: 'check passed',
  flaky: 'passed, but flaky',
  unchecked: 'unchecked',
  accepted: 'accepted anyway',
  failed: 'check failed',
  conflict: 'conflict',
};

/** "flagged" comes first, so that a narrow sidebar does not cut it off. */
export const outcomeText = ({ outcome, flags, oldFailures }: Verdict): string =>
  [flags && 'flagged', OUTCOME_TEXTS[outcome], oldFailures && count(oldFailures.length, 'old failure')]
    .filter(Boolean)
    .join(', ');

/** A verdict on earlier work is left out while the task is open again. */
export function verdictText(task: Task): string | undefined {
  if (!task.verdict) return undefined;
  if (isBack(task)) return `back: ${OUTCOME_TEXTS[task.verdict.outcome]}`;
  return task.status === 'completed' ? outcomeText(task.verdict) : undefined;
}

/** A short status of the check on the whole change. */
export function checkStanding(state: TeamState): string | undefined {
  const { isDue, verdict } = state.finalCheck;
  if (isDue) return isReadyForFinalCheck(state) && !state.pause ? 'checking' : 'so far';
  return verdict && outcomeText(verdict);
}

/** Whether the user should look at it although it was merged. */
export const isFlagged = (verdict: Verdict | undefined): boolean => verdict?.flags !== undefined;

export const listsMarkdown = (remarks: Remarks[]): string =>
  paragraphs(
    ...remarks.flatMap(({ heading, lines }) => [
      `**${heading}**`,
      lines.map((line) => `- ${inMarkdown(line, 2000)}`).join('\n'),
    ]),
  );

export const remarksMarkdown = (verdict: Verdict | undefined): string => listsMarkdown(remarksOn(verdict));

export const remarkLines = (verdict: Verdict | undefined): string[] =>
  remarksOn(verdict).flatMap(({ heading, lines }) => [heading, ...lines]);

export const commandsText = ({ setup, check, copyFiles }: ProjectCommands): string =>
  [setup && `Setup: ${setup}`, check && `Check: ${check}`, copyFiles.length > 0 && `Copy: ${copyFiles.join(', ')}`]
    .filter(Boolean)
    .join('\n');

function fileLine({ path, oldPath, isDeleted }: FileChange): string {
  const how = isDeleted ? 'deleted' : oldPath === undefined ? 'new' : oldPath !== path && `was ${oldPath}`;
  return `- ${inMarkdown(how ? `${path} (${how})` : path, 500)}`;
}

function powerMarkdown(changes: FileChange[]): string[] {
  const warning = powerWarning(changes);
  return warning ? [`\n**${warning.heading}**\n`, ...warning.lines.map((line) => `- ${inMarkdown(line, 500)}`)] : [];
}

export const filesMarkdown = (changes: FileChange[]): string =>
  [
    `**${count(changes.length, 'file')} changed,** and not applied yet:\n`,
    ...changes.slice(0, MAX_LISTED_FILES).map(fileLine),
    ...(changes.length > MAX_LISTED_FILES ? [`- and ${changes.length - MAX_LISTED_FILES} more`] : []),
    ...powerMarkdown(changes),
  ].join('\n');

export const placeText = ({ isolation }: TeamState): string =>
  isolation === 'worktree'
    ? 'Your files stay as they are until you apply the result.'
    : 'The team edits your folder directly. In a git repository it can use worktrees instead: see muster.isolation.';
