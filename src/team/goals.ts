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
 * Whether the user interrupted the lead while nothing else was under way for the open goal. An interruption while they
 * are typing to the lead in its own terminal does not count, since that is just how they get to speak.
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

/** Attaches the cancelled goals to the next one, which may say no more than "go on". */
function cancelledGoals({ goals }: TeamState): Attachment {
  const cancelled = goals.slice(goals.findLastIndex(({ report }) => report !== undefined) + 1);
  return {
    name: 'what the user cancelled before (it counts only if this goal refers to it)',
    content: paragraphs(...cancelled.map(({ text }) => text)),
  };
}

/**
 * Sends the user's message to the lead. If the team is idle, the budget is reset. The message starts a goal, unless one
 * is open and has not been cancelled.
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

/** Sends a message to one recipient. A message from the user to the lead may start a goal. */
export const writeTo = (change: Change, recipient: string, letter: Letter): Message =>
  change.by === USER && nameKey(recipient) === LEAD
    ? writeToLead(change, letter)
    : sendMessage(change, recipient, letter);

/**
 * Opens a goal for work that the user starts without writing to the lead, so that this work also ends with a report.
 */
export function ensureGoal(change: Change, text: string): void {
  const { state } = change;
  if (openGoal(state) || !isHosted(leadOf(state))) return;
  if (!isBusy(state)) change.emit({ type: 'budget-reset' });
  startGoal(change, text);
}

/** Meaningful only when the team is idle. */
export const isAllWorkDone = (state: TeamState): boolean =>
  state.openTasks.size === 0 &&
  // A server that still runs may ask for a host at any time.
  [...state.approvals.values()].every(({ kind }) => kind === 'host') &&
  !isFailure(state.finalCheck.verdict);

/** Whether the open goal has nothing left to wait for. Meaningful only when the team is idle. */
export const isGoalMet = (state: TeamState): boolean =>
  openGoal(state) !== undefined &&
  leadOf(state).lastTurn?.interrupted === false &&
  isAllWorkDone(state) &&
  !state.questions.has(LEAD);

/**
 * The tasks and members that the user, or Muster, changed after the lead's last turn. The lead's last reply cannot have
 * taken them into account.
 */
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
  // Withdraw the question about the setup and the check. A goal that changed no file never needed the answer.
  if (state.offeredCommands) change.emit({ type: 'recipe-answered' });
  change.emit({ type: 'goal-finished', report: withRemarks(state, report) });
}

export const hasWorkLeft = (state: TeamState): boolean =>
  openGoal(state) !== undefined || isBusy(state) || state.openTasks.size > 0;
