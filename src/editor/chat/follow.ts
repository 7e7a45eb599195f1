// Shows a team's progress in a chat reply. The team keeps working after the reply has ended.
import * as vscode from 'vscode';
import { interruptLead, markMailRead } from '../../app/user-actions/members';
import type { Team } from '../../engine/team';
import { HELD_BACK, mailMarkdown, milestone, outcomeOf } from '../../presentation/chat-reply';
import { PAUSE_TEAM } from '../../presentation/notifications';
import { inMarkdown, inWidget, sentenceInMarkdown, wrappedCode } from '../../presentation/plain';
import { isPassing, questionsHere, type Question } from '../../presentation/questions';
import { isBusy } from '../../team/merging/state';
import type { TeamEvent } from '../../team/model/events';
import { USER } from '../../team/model/names';
import { inboxOf, openGoal, type Member, type Message } from '../../team/model/state';
import { describeCall } from '../../tools/describe-call';
import { offer } from '../views/notifications';

function showButtons(
  stream: vscode.ChatResponseStream,
  { buttons, target }: Pick<Question, 'buttons' | 'target'>,
): void {
  for (const { title, command } of buttons) stream.button({ title, command, arguments: [target] });
}

export function showQuestion(
  stream: vscode.ChatResponseStream,
  {
    sentence,
    quote,
    choices = [],
    buttons,
    target,
  }: Pick<Question, 'sentence' | 'quote' | 'choices' | 'buttons' | 'target'>,
): void {
  stream.markdown(sentenceInMarkdown(sentence) + (quote ? `${wrappedCode(quote)}\n\n` : ''));
  for (const text of choices)
    stream.button({ title: inWidget(text), command: 'muster.sendMessage', arguments: [{ ...target, text }] });
  showButtons(stream, { buttons, target: { ...target, isShownWhole: true } });
}

/**
 * Streams the team's progress until the team is idle or needs a typed answer. An approval needs only a click, so the
 * reply shows its buttons and continues. Cancelling interrupts the lead and offers to pause the others. While it runs,
 * each reply adds the team's id to `followed` once.
 */
export async function follow(
  followed: string[],
  team: Team,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { state } = team;
  const shownQuestions = new Set<string>();
  const goalsBefore = state.goals.length - (openGoal(state) ? 1 : 0);
  const shownMail: Message[] = [];
  let position = [...inboxOf(state, USER).queued][0]?.position ?? inboxOf(state, USER).all.length;

  function update(events: TeamEvent[]): void {
    for (const event of events) {
      const line = milestone(team, event);
      if (line) stream.markdown(`\n- ${inMarkdown(line)}`);
      if (event.type === 'task-changed' && event.fields.status === 'verifying')
        stream.progress(`Merging and checking ${event.id}`);
      const [call] = event.type === 'replied' ? event.calls : [];
      if (call && 'member' in event) stream.progress(inMarkdown(`${event.member}: ${describeCall(call)}`));
    }
    for (const message of inboxOf(state, USER).all.slice(position)) {
      position++;
      shownMail.push(message);
      const markdown = mailMarkdown(message);
      if (markdown) stream.markdown(markdown);
    }
    for (const question of questionsHere(team).filter(({ key }) => !shownQuestions.has(key))) {
      shownQuestions.add(question.key);
      showQuestion(stream, question);
    }
  }

  const isAtDialog = (member: Member): boolean => team.dialogs().some((dialog) => dialog.member === member);
  const cancelled = new AbortController();
  const subscriptions = [
    team.onCommit(update),
    team.onProgress(({ member }) => isAtDialog(member) && update([])),
    token.onCancellationRequested(() => cancelled.abort()),
  ];
  followed.push(team.id);
  try {
    stream.markdown(sentenceInMarkdown(HELD_BACK.sentence));
    showButtons(stream, { ...HELD_BACK, target: { team: team.id } });
    update([]);
    await team.until(() => !isBusy(state) || !questionsHere(team).every(isPassing), cancelled.signal);
    await markMailRead(team, shownMail);
    const isFinished = state.goals[goalsBefore]?.report !== undefined;
    const outcome = isBusy(state) ? undefined : await outcomeOf(team, isFinished ? goalsBefore + 1 : undefined);
    if (!outcome) return;
    stream.markdown(outcome.markdown);
    showButtons(stream, outcome);
  } catch (error) {
    if (!cancelled.signal.aborted) throw error;
    await interruptLead(team);
    if (!isBusy(state)) return;
    offer('info', `The lead is interrupted, and the rest of ${state.name} is still working.`, {
      buttons: [PAUSE_TEAM],
      target: { team: team.id },
    });
  } finally {
    followed.splice(followed.indexOf(team.id), 1);
    for (const subscription of subscriptions) subscription.dispose();
  }
}
