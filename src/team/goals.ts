// A goal runs from the user's request to the lead's report.
import type { Change } from './change';
import type { Attachment } from './events';
import { checkTextSizes } from './limits';
import { sendMessage, type Letter } from './mailbox';
import { LEAD } from './names';
import { isHosted, leadOf, openGoal, type Message } from './state';

export function checkGoal(text: string, attachments: Attachment[]): void {
  checkTextSizes({ goal: text });
  for (const { name, content } of attachments) checkTextSizes({ [`attachment ${name}`]: content });
}

/** Mail from the user to the lead. To a team at rest it starts the budget again, and a goal unless one is open. */
export function writeToLead(change: Change, letter: Letter, attachments: Attachment[] = []): Message {
  const { state } = change;
  const message = sendMessage(change, LEAD, letter);
  if (state.working.size === 0) change.emit({ type: 'budget-reset' });
  if (!isHosted(leadOf(state))) return message;
  if (!openGoal(state) && letter.delivery === 'wakeup') change.emit({ type: 'goal-started', text: letter.content });
  if (attachments.length > 0) change.emit({ type: 'goal-attached', attachments });
  return message;
}

/** For a team at rest whose lead has heard all the news. */
export function finishGoalIfMet(change: Change): void {
  const { state } = change;
  const lead = leadOf(state);
  const isMet = lead.lastTurn?.interrupted === false && state.openTasks.size === 0 && !state.questions.has(LEAD);
  if (!openGoal(state) || !isMet) return;
  change.emit({ type: 'goal-finished', report: lead.lastTurn?.result ?? 'The lead ended without a report.' });
}
