// Asking the user what to write to a member, which may be the answer to its question.
import type { Muster } from '../../app';
import { answerQuestion, sendMessage } from '../../app/user-actions/members';
import type { Team } from '../../engine/team';
import type { Target } from '../../presentation/command-ids';
import { inWidget } from '../../presentation/plain';
import { openQuestionsOf, waitingQuestion } from '../../team/mail/questions';
import type { Message } from '../../team/model/state';
import { askText, choose } from './dialogs';

async function askForAnswer({ from, content, choices = [] }: Message): Promise<string> {
  const offered = choices.map((choice) => ({ label: choice, value: choice }));
  const own = { label: 'Write an Answer…', value: undefined };
  const title = inWidget(`${from}: ${content}`, 300);
  const chosen = offered.length > 0 ? await choose<string | undefined>(title, [...offered, own], '') : undefined;
  return chosen ?? askText({ title: `Message to ${from}`, prompt: inWidget(content) });
}

/**
 * The message answers the question that `target` names, or else the member's oldest one. Returns a sentence that says
 * what happened.
 */
export async function writeToMember(muster: Muster, team: Team, name: string, target: Target): Promise<string> {
  const { question: id, text } = target;
  if (id !== undefined && text !== undefined) return answerQuestion(team, id, text);
  const question = id === undefined ? openQuestionsOf(team.state, name)[0] : waitingQuestion(team.state, id);
  const content = text ?? (await (question ? askForAnswer(question) : askText({ title: `Message to ${name}` })));
  // What was typed is sent even if the question has gone meanwhile.
  return sendMessage(muster, team, name, content, { replyTo: question?.id });
}
