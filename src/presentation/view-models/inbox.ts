// The selected team as the inbox shows it.
import { explain } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { findQuestion } from '../../team/mail/questions';
import { LEAD, MUSTER, USER } from '../../team/model/names';
import { findMessage, inboxOf, isHosted, known, type Message, type TeamState } from '../../team/model/state';
import type { InboxMessage, InboxParts, InboxQuestion, InboxTeam } from '../../view-messages/inbox';
import type { Stretch } from '../../view-messages/page';
import { personOf } from '../members';
import { oneLine, visible } from '../plain';
import { isRetry, questionsToAnswer } from '../questions';
import type { MailList } from './mail-list';
import { rowsOf, type ViewModel } from './mirror';
import { previewOf } from './preview';

/** The inboxes that the user may mark as read: their own, and the lead's if they lead the team themselves. */
function readersOf({ state, whyReadOnly }: Team): string[] {
  const lead = state.members.get(LEAD);
  if (whyReadOnly || !lead) return [];
  return state.origin === 'user' && !isHosted(lead) ? [USER, LEAD] : [USER];
}

/** The user's own messages to the lead stay unread, so that a lead who starts with a later goal still receives them. */
function unreadBy(state: TeamState, reader: string): Message[] {
  const { delivered, queued } = inboxOf(state, reader);
  return [...delivered, ...queued].filter(({ from }) => from !== USER);
}

export const unreadMail = (team: Team): Message[] => readersOf(team).flatMap((name) => unreadBy(team.state, name));

export function queueOf(team: Team): InboxQuestion[] {
  return questionsToAnswer(team).map(({ key, kind, icon, from, sentence, quote, choices, buttons }) => ({
    key,
    icon,
    sentence: visible(sentence),
    // A member's own question is also in the list, where it can be read whole.
    quote: quote && visible(kind === 'question' ? previewOf(quote) : quote),
    isDiff: kind.startsWith('approval edit'),
    isWhole: /^approval (command|tool|host)/.test(kind),
    isRetry: isRetry({ key }),
    asker: kind === 'question' ? from : undefined,
    choices: choices?.map(visible),
    buttons: buttons.map(({ title }) => title),
  }));
}

function rowOf(team: Team, mail: MailList, message: Message, isUnfolded: boolean): InboxMessage {
  const { state } = team;
  const { id, from, to, subject, content, delivery, sentAt, replyTo } = message;
  const preview = previewOf(content, mail.patterns[0], from === MUSTER && to !== USER ? 1 : undefined);
  const parent = replyTo === undefined ? undefined : findMessage(state, replyTo);
  return {
    id,
    from: personOf(state, from),
    to: personOf(state, to),
    subject: subject && oneLine(subject, 200),
    content: visible(isUnfolded ? content : preview),
    isLong: preview !== content,
    delivery,
    state: message.state,
    sentAt,
    isNew: message.state !== 'seen' && to === USER && !team.whyReadOnly,
    repliesTo: parent && oneLine(parent.subject ?? parent.content, 80),
    replies: parent ? 0 : mail.threads.of(message).length - 1,
  };
}

function unreadOf(team: Team): InboxTeam['unread'] {
  const { state } = team;
  // The user's inbox can grow without limit, so its size is read without iterating over it.
  const countOf = (reader: string): number =>
    reader === USER ? inboxOf(state, USER).queued.size : unreadBy(state, reader).length;
  return readersOf(team)
    .map((reader) => ({ reader, count: countOf(reader) }))
    .find(({ count }) => count > 0);
}

/** Where a reply in the thread goes: to a question that is waiting there, or else to the last member who took part. */
function replyIn(state: TeamState, thread: string, messages: Message[]): InboxParts['threadReply'] {
  const last = messages.find(({ id }) => findQuestion(state, id)) ?? messages.at(-1);
  if (!last) return null;
  const to = [last.from, last.to].find((name) => name !== USER && name !== MUSTER) ?? LEAD;
  return { thread, to, id: last.id };
}

/** `mail` is undefined until the page has sent its filter for this team. */
export function inboxViewModel(
  team: Team | undefined,
  mail: MailList | undefined,
  stretch: Stretch | undefined,
): ViewModel<InboxParts, InboxMessage> {
  if (!team) return { parts: { team: null, questions: [], list: null, threadReply: null }, rows: [] };
  const { id, state, whyReadOnly } = team;
  const about = {
    id,
    members: state.roster.map(({ name }) => personOf(state, name)),
    readOnly: whyReadOnly && visible(explain(whyReadOnly)),
    unread: unreadOf(team),
  };
  const parts = { team: about, questions: queueOf(team), list: null, threadReply: null };
  if (!mail) return { parts, rows: [] };
  const { list, messages } = mail.latest();
  const { thread } = mail.filter;
  return {
    parts: { ...parts, list, threadReply: thread === undefined ? null : replyIn(state, thread, messages) },
    rows: rowsOf(list, stretch, (index, isUnfolded) => rowOf(team, mail, known(messages[index], 'mail'), isUnfolded)),
  };
}
