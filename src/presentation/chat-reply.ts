// What a chat reply says while it follows a team, and how it ends.
import type { Team } from '../engine/team';
import { isLedByCode } from '../team/attempts/state';
import { isFailure } from '../team/merging/state';
import type { TeamEvent } from '../team/model/events';
import { isMustersOwn, LEAD, MUSTER } from '../team/model/names';
import { taskOf, type Message } from '../team/model/state';
import { paragraphs } from '../team/model/text';
import { reviewStanding } from '../team/review/standing';
import { attemptsHeadline } from './attempts';
import type { Target } from './command-ids';
import { PAUSE_TEAM } from './notifications';
import { codeBlock, inMarkdown, sentenceInMarkdown } from './plain';
import type { Question } from './questions';
import { verdictText, filesMarkdown, remarksMarkdown } from './results';
import { reviewMarkdown, reviewProgress } from './reviews';
import { budgetParts } from './spending';

export const HELD_BACK: Pick<Question, 'sentence' | 'buttons'> = {
  sentence:
    'Chat does not send anything that you type, even /pause, until this reply has ended. To correct the lead now, write to it on the team page.',
  buttons: [PAUSE_TEAM, { title: 'Open Team Page', command: 'muster.showBoard' }],
};

/** The line that this event adds to the reply's progress list, or undefined if the event is too minor to show. */
export function milestone({ state }: Team, event: TeamEvent): string | undefined {
  if (event.type === 'member-added' && event.profile.parent === undefined) return `${event.profile.name} joined`;
  const ofAttempts = attemptsHeadline(state, event);
  if (ofAttempts) return ofAttempts;
  if (event.type === 'team-archived') return `${state.name} is archived`;
  if (event.type === 'review-started' || event.type === 'review-ended') return reviewProgress(state, event);
  if (event.type === 'member-stopped' && event.error !== undefined && !isMustersOwn(event.member))
    return `${event.member} failed: ${event.error}`;
  if (event.type === 'work-judged' && isFailure(event.verdict))
    return `${event.task} goes back. ${event.verdict?.summary ?? ''}`;
  if (event.type !== 'task-changed') return undefined;
  const task = taskOf(state, event.id);
  const who = task.owner ?? 'Someone';
  if (event.fields.status === 'in_progress' && task.returns === 0) return `${who} started ${task.id}: ${task.subject}`;
  if (event.fields.status !== 'completed') return undefined;
  return `${who} completed ${task.id}${task.verdict ? ` (${verdictText(task) ?? ''})` : ''}: ${task.subject}`;
}

/** Mail to the user. A question is left out, because it is shown with its buttons. */
export function mailMarkdown({ from, content, delivery }: Message): string | undefined {
  if (delivery === 'wakeup') return undefined;
  if (from === MUSTER && !content.includes('\n')) return sentenceInMarkdown(content);
  return `\n\n${from === LEAD ? content : `**${inMarkdown(from)}:**\n\n${codeBlock(content)}`}\n\n`;
}

const CHANGE_BUTTONS: Question['buttons'] = [
  { title: 'Review Changes', command: 'muster.reviewChanges' },
  { title: 'Apply to Workspace', command: 'muster.applyChanges' },
  { title: 'Create Branch…', command: 'muster.createBranch' },
  { title: 'Open Terminal in Result', command: 'muster.openResultTerminal' },
  { title: 'Discard…', command: 'muster.discardChanges' },
];

const REPORT_BUTTONS: Question['buttons'] = [
  { title: 'Open Report', command: 'muster.openReport' },
  { title: 'Save Report…', command: 'muster.saveReport' },
];

/**
 * The files changed, the check's result, and what the user can do with them, for a team at rest. `goal` is the number
 * of the goal that it has finished, if it has.
 */
export async function outcomeOf(
  team: Team,
  goal: number | undefined,
): Promise<{ markdown: string; buttons: Question['buttons']; target: Target } | undefined> {
  const {
    result,
    finalCheck: { verdict },
  } = team.state;
  const hasChange = result !== undefined && result.files > 0;
  if (goal === undefined && !hasChange) return undefined;
  const target = { team: team.id, goal, change: result?.tip };
  const parts = [
    // A lead's report was already shown as mail, so it is added here only if attempts ran without the lead.
    goal !== undefined && isLedByCode(team.state) && `\n\n${team.state.goals[goal - 1]?.report ?? ''}`,
    '\n\n---\n\n',
    goal !== undefined && `Finished, with ${budgetParts(team).join(', ')}. The team is ready for your next goal.\n\n`,
    hasChange && filesMarkdown((await team.integration.review.diff()).changes),
    // A failure has been shown already, with its own buttons.
    verdict && !isFailure(verdict) && (hasChange || !result) && sentenceInMarkdown(verdict.summary),
    hasChange && `\n\n${paragraphs(remarksMarkdown(verdict), reviewMarkdown(reviewStanding(team.state)))}\n\n`,
  ];
  return { markdown: parts.filter(Boolean).join(''), buttons: hasChange ? CHANGE_BUTTONS : REPORT_BUTTONS, target };
}
