import * as z from 'zod';
import { findAddress } from '../../team/members/find-member';
import { delivery } from '../../team/model/events';
import { writeTo } from '../../team/goals';
import { broadcast, sendMessage } from '../../team/mail/mailbox';
import { checkedChoices } from '../../team/mail/questions';
import { hasAuthority, nameKey } from '../../team/model/names';
import { markRead, pageOfInbox } from '../../team/mail/receipts';
import { Refusal } from '../../team/model/refusal';
import { isGone, type Message } from '../../team/model/state';
import { messageView, type MessageView } from '../../team/model/views';
import { words } from '../../team/model/text';
import { addNote, MAX_NOTE_CHARS } from '../../team/notes';
import { messageResult } from '../brief-results';
import { givesReceipts } from '../receipts';
import { cursor, defineTool, type Call, type Tool } from '../tool';

function receipt(call: Call, message: Message): { message: Partial<MessageView>; note?: string } {
  const recipient = call.team.state.members.get(nameKey(message.to));
  const view = messageResult(call, messageView(message));
  if (!recipient || !isGone(recipient)) return { message: view };
  return { message: view, note: `${recipient.name} has ${recipient.life}. The message is kept, and wakes nothing.` };
}

const content = words.describe('The text.');
const subject = z.string().optional().describe('A heading.');

const sendMessageTool = defineTool({
  name: 'send_message',
  description: 'Sends mail to a member, your subagent, or "user". A working recipient reads it before its next step.',
  audience: 'everyone',
  effect: 'sends-mail',
  inChat: { startsNoTurn: z.object({ delivery: z.literal('quiet') }) },
  input: {
    recipient: words.describe('The name of whoever is to get it.'),
    content,
    delivery: delivery
      .optional()
      .describe('"wakeup" (default) starts an idle recipient\'s turn; "quiet" waits for its next one.'),
    subject,
    reply_to: words.optional().describe('A message id.'),
    choices: z.array(words).optional().describe('Answers for "user" to pick from.'),
  },
  run:
    ({ recipient, content, delivery = 'wakeup', subject, reply_to: replyTo, choices = [] }, call) =>
    (change) => {
      const letter = { content, delivery, subject, replyTo, choices: checkedChoices(choices) };
      return receipt(call, writeTo(change, recipient, letter));
    },
});

const broadcastMessage = defineTool({
  name: 'broadcast_message',
  description: 'Sends the same mail to every other live member. Each one woken costs a request.',
  audience: 'roster',
  effect: 'sends-mail',
  inChat: { startsNoTurn: z.object({ delivery: z.literal('quiet') }) },
  input: {
    content,
    delivery: delivery.optional().describe('The default is "wakeup" from the lead, else "quiet".'),
    subject,
  },
  run:
    ({ content, delivery, subject }, call) =>
    (change) => {
      const letter = { content, subject, delivery: delivery ?? (hasAuthority(change.by) ? 'wakeup' : 'quiet') };
      return { messages: broadcast(change, letter).map((message) => messageResult(call, messageView(message))) };
    },
});

const followupTask = defineTool({
  name: 'followup_task',
  description: 'Gives a member a new round of work, to start after its current one.',
  audience: 'lead',
  effect: 'changes-team',
  input: { target: words.describe('The name of the member.'), message: words.describe('What to do.') },
  run:
    ({ target, message }, call) =>
    (change) =>
      receipt(call, sendMessage(change, target, { content: message, delivery: 'wakeup' }, true)),
});

const inboxQuery = z.object({
  agent_name: words.optional().describe('Whose. The default is your own.'),
  unread_only: z.boolean().optional().describe('The default is true for your own inbox.'),
  limit: z.int().min(1).optional().describe('100 by default.'),
  cursor: cursor.optional(),
});

const readInbox = defineTool({
  name: 'read_inbox',
  description: "Reads mail, oldest first. The lead may read anyone's. Your own comes without this.",
  audience: 'roster',
  effect: 'reads-team',
  inChat: {
    description: "Reads your mail, oldest first, or a member's. Reports reach you only this way.",
  },
  input: inboxQuery.shape,
  inputFor: ({ isLead }) => (isLead ? inboxQuery : inboxQuery.omit({ agent_name: true })).shape,
  run:
    ({ agent_name, unread_only, limit = 100, cursor = '0' }, call) =>
    (change) => {
      const { state, by: caller } = change;
      const owner = findAddress(state, agent_name ?? caller);
      const isOwn = owner === caller;
      if (!isOwn && !hasAuthority(caller)) {
        throw new Refusal('NOT_ALLOWED', "Only the lead reads others' mail. Leave out agent_name to read your own.");
      }
      const marks = isOwn && givesReceipts(call);
      const query = { unreadOnly: unread_only ?? isOwn, from: Number(cursor), limit, dueOnly: marks };
      const { page, next } = pageOfInbox(state, owner, query);
      if (marks) markRead(change, page);
      return { messages: page.map(messageView), ...(next !== undefined && { nextCursor: String(next) }) };
    },
});

const readGoal = defineTool({
  name: 'read_goal',
  description: "The user's goal in full, with what is attached to it.",
  audience: 'everyone',
  effect: 'reads-team',
  input: {},
  run:
    () =>
    ({ state }) => {
      const goal = state.goals.at(-1);
      if (!goal) throw new Refusal('NOT_FOUND', 'This team was given no goal. Work from your mail and tasks.');
      return {
        goal: goal.text,
        attachments: goal.attachments.map((attachment) => ({ ...attachment })),
        report: goal.report,
      };
    },
});

const teamNote = defineTool({
  name: 'team_note',
  description:
    'Tells every member, later ones too, a finding that saves them steps. It wakes nobody. Not for progress.',
  audience: 'roster',
  effect: 'changes-team',
  inChat: { startsNoTurn: z.unknown() },
  input: { text: words.describe(`One fact that you have checked, in at most ${MAX_NOTE_CHARS} characters.`) },
  run:
    ({ text }) =>
    (change) => ({ noteId: addNote(change, text).id }),
});

export const mailTools: Tool[] = [sendMessageTool, broadcastMessage, followupTask, readInbox, readGoal, teamNote];
