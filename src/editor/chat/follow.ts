// A chat reply is a window onto the team. The team goes on when the reply has ended.
import * as vscode from 'vscode';
import { interruptLead, markMailRead } from '../../app/user-actions/members';
import type { Team } from '../../engine/team';
import { codeBlock, inMarkdown, sentenceInMarkdown } from '../../presentation/plain';
import { isPassing, questionsHere, type Question } from '../../presentation/questions';
import { verdictText } from '../../presentation/results';
import { isBusy, isFailure } from '../../team/merging/state';
import type { TeamEvent } from '../../team/model/events';
import { LEAD, MUSTER, USER } from '../../team/model/names';
import { inboxOf, taskOf, type Member, type Message } from '../../team/model/state';
import { describeCall } from '../../tools/describe-call';
import { offer } from '../views/notifications';
import { showOutcome } from './outcome';

export function showQuestion(
  stream: vscode.ChatResponseStream,
  { sentence, quote, buttons, target }: Pick<Question, 'sentence' | 'quote' | 'buttons' | 'target'>,
): void {
  stream.markdown(sentenceInMarkdown(sentence) + (quote ? `${codeBlock(quote)}\n\n` : ''));
  for (const { title, command } of buttons) stream.button({ title, command, arguments: [target] });
}

/** A line for the reply's list of progress, if the event is worth one. */
function milestone({ state }: Team, event: TeamEvent): string | undefined {
  if (event.type === 'member-added' && event.profile.parent === undefined) return `${event.profile.name} joined`;
  if (event.type === 'team-archived') return `${state.name} is archived`;
  if (event.type === 'member-stopped' && event.error !== undefined) return `${event.member} failed: ${event.error}`;
  if (event.type === 'work-judged' && isFailure(event.verdict))
    return `${event.task} goes back. ${event.verdict?.summary ?? ''}`;
  if (event.type !== 'task-changed') return undefined;
  const task = taskOf(state, event.id);
  const who = task.owner ?? 'Someone';
  if (event.fields.status === 'in_progress' && task.returns === 0) return `${who} started ${task.id}: ${task.subject}`;
  if (event.fields.status !== 'completed') return undefined;
  return `${who} completed ${task.id}${task.verdict ? ` (${verdictText(task) ?? ''})` : ''}: ${task.subject}`;
}

/**
 * Streams the team's progress until it is at rest or needs the user's words. An approval needs only a click, so the
 * reply offers it and goes on. Cancelling interrupts the lead, and offers to pause the others. The team's id is in
 * `followed` meanwhile, once for each reply.
 */
export async function follow(
  followed: string[],
  team: Team,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { state } = team;
  const shownQuestions = new Set<string>();
  const goalsBefore = state.goals.filter(({ report }) => report !== undefined).length;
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
      if (message.delivery === 'wakeup') continue;
      if (message.from === MUSTER && !message.content.includes('\n')) {
        stream.markdown(sentenceInMarkdown(message.content));
        continue;
      }
      stream.markdown(
        `\n\n${message.from === LEAD ? message.content : `**${inMarkdown(message.from)}:**\n\n${codeBlock(message.content)}`}\n\n`,
      );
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
    update([]);
    await team.until(() => !isBusy(state) || !questionsHere(team).every(isPassing), cancelled.signal);
    await markMailRead(team, shownMail);
    const isFinished = state.goals[goalsBefore]?.report !== undefined;
    if (!isBusy(state)) await showOutcome(team, stream, isFinished ? goalsBefore + 1 : undefined);
  } catch (error) {
    if (!cancelled.signal.aborted) throw error;
    await interruptLead(team);
    if (!isBusy(state)) return;
    const buttons = [{ title: 'Pause Team', command: 'muster.pauseTeam' } as const];
    offer('info', `The lead is interrupted, and the rest of ${state.name} is still working.`, {
      buttons,
      target: { team: team.id },
    });
  } finally {
    followed.splice(followed.indexOf(team.id), 1);
    for (const subscription of subscriptions) subscription.dispose();
  }
}
