// A goal runs from the user's request to the lead's report.
import type { Change } from './model/change';
import type { Attachment } from './model/events';
import { checkTextSizes } from './model/limits';
import { post, sendMessage, type Letter } from './mail/mailbox';
import { withRemarks } from './merging/remarks';
import { isBusy, isFailure } from './merging/state';
import { LEAD, MUSTER, nameKey, USER } from './model/names';
import { isHosted, isTalkingToUser, leadOf, openGoal, type Message, type TeamState } from './model/state';
import { paragraphs } from './model/text';

export function checkGoal(text: string, attachments: Attachment[]): void {
  checkTextSizes({ goal: text });
  for (const { name, content } of attachments) checkTextSizes({ [`attachment ${name}`]: content });
}

function startGoal(change: Change, text: string): void {
  change.emit({ type: 'goal-started', text, isReviewable: true });
}

/**
 * Whether the user has stopped the lead with nothing of the open goal under way. In an agent's own terminal, that is
 * only how they take the word.
 */
function isGoalCancelled(state: TeamState): boolean {
  const lead = leadOf(state);
  return (
    openGoal(state) !== undefined &&
    lead.lastTurn?.interrupted === true &&
    state.changes.findLast(({ kind, id }) => kind === 'member' && id === LEAD)?.by === USER &&
    !isTalkingToUser(lead) &&
    state.working.size + state.openTasks.size + state.questions.size === 0
  );
}

/** The next goal may be no more than "go on", so members can look up what was cancelled before it. */
function cancelledGoals({ goals }: TeamState): Attachment {
  const cancelled = goals.slice(goals.findLastIndex(({ report }) => report !== undefined) + 1);
  return {
    name: 'what the user cancelled before (it counts only if this goal refers to it)',
    content: paragraphs(...cancelled.map(({ text }) => text)),
  };
}

/**
 * Mail from the user to the lead. To a team at rest it starts the budget again. It starts a goal, unless one is open and
 * not cancelled.
 */
export function writeToLead(change: Change, letter: Letter, attachments: Attachment[] = []): Message {
  const { state } = change;
  const isCancelled = isGoalCancelled(state);
  const message = sendMessage(change, LEAD, letter);
  if (!isBusy(state)) change.emit({ type: 'budget-reset' });
  if (!isHosted(leadOf(state))) {
    // An outside lead has no goals, only its inbox.
    for (const { name, content } of attachments) {
      post(change, { from: USER, to: LEAD, delivery: 'quiet', subject: name, content, replyTo: message.id });
    }
    return message;
  }
  const isGoal = letter.delivery === 'wakeup' && (isCancelled || !openGoal(state));
  const attached = isGoal && isCancelled ? [...attachments, cancelledGoals(state)] : attachments;
  if (isGoal) startGoal(change, letter.content);
  if (attached.length > 0) change.emit({ type: 'goal-attached', attachments: attached });
  return message;
}

/** Any mail for one recipient. The user's to the lead may be a goal. */
export const writeTo = (change: Change, recipient: string, letter: Letter): Message =>
  change.by === USER && nameKey(recipient) === LEAD
    ? writeToLead(change, letter)
    : sendMessage(change, recipient, letter);

/** For work that the user starts without writing to the lead, so that it too ends with a report. */
export function ensureGoal(change: Change, text: string): void {
  const { state } = change;
  if (openGoal(state) || !isHosted(leadOf(state))) return;
  if (!isBusy(state)) change.emit({ type: 'budget-reset' });
  startGoal(change, text);
}

/** For a team at rest. */
export const isAllWorkDone = (state: TeamState): boolean =>
  state.openTasks.size === 0 &&
  // A server that still runs may ask for a host at any time.
  [...state.approvals.values()].every(({ kind }) => kind === 'host') &&
  !isFailure(state.finalCheck.verdict);

/** For a team at rest: whether the open goal has nothing left to wait for. */
export const isGoalMet = (state: TeamState): boolean =>
  openGoal(state) !== undefined &&
  leadOf(state).lastTurn?.interrupted === false &&
  isAllWorkDone(state) &&
  !state.questions.has(LEAD);

/** The tasks and members that were changed over the lead's head since its last turn. Its last words cannot cover them. */
export function interventions({ changes }: TeamState): string[] {
  const lastTurn = changes.findLastIndex(({ kind, id }) => kind === 'member' && id === LEAD);
  const unheard = changes
    .slice(lastTurn + 1)
    .filter(({ kind, by }) => by === USER || (by === MUSTER && kind === 'member'));
  return [...new Set(unheard.map(({ id }) => id))];
}

export function finishGoal(
  change: Change,
  report = leadOf(change.state).lastTurn?.result ?? 'The lead ended without a report.',
): void {
  const { state } = change;
  // A goal that was only a question has had no use for the answer.
  if (state.offeredCommands) change.emit({ type: 'recipe-answered' });
  change.emit({ type: 'goal-finished', report: withRemarks(state, report) });
}

export const hasWorkLeft = (state: TeamState): boolean =>
  openGoal(state) !== undefined || isBusy(state) || state.openTasks.size > 0;
