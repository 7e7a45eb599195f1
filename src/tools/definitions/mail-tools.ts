import * as z from 'zod';
import { findAddress } from '../../team/members/find-member';
import type { Change } from '../../team/model/change';
import { delivery } from '../../team/model/events';
import { writeToLead } from '../../team/goals';
import { broadcast, sendMessage } from '../../team/mail/mailbox';
import { hasAuthority, LEAD, nameKey, USER } from '../../team/model/names';
import { markRead, pageOfInbox } from '../../team/mail/receipts';
import { Refusal } from '../../team/model/refusal';
import { isGone, type Message } from '../../team/model/state';
import { messageView, type MessageView } from '../../team/model/views';
import { words } from '../../team/model/text';
import { givesReceipts } from '../receipts';
import { cursor, defineTool, type Tool } from '../tool';

function receipt({ state }: Change, message: Message): { message: MessageView; note?: string } {
  const recipient = state.members.get(nameKey(message.to));
  const view = messageView(message);
  if (!recipient || !isGone(recipient)) return { message: view };
  return { message: view, note: `${recipient.name} has ${recipient.life}. The message is kept, and wakes nothing.` };
}

const sendMessageTool = defineTool({
  name: 'send_message',
  description: 'Sends mail to a member, your subagent, or "user". A working recipient reads it before its next step.',
  audience: 'everyone',
  effect: 'sends-mail',
  inChat: { startsNoTurn: z.object({ delivery: z.literal('quiet') }) },
  input: {
    recipient: words.describe('The name of whoever is to get it.'),
    content: words,
    delivery: delivery
      .optional()
      .describe('"wakeup" (default) starts an idle recipient\'s turn; "quiet" waits for its next one.'),
    subject: z.string().optional(),
    reply_to: words.optional().describe('A message id.'),
  },
  run:
    ({ recipient, content, delivery = 'wakeup', subject, reply_to: replyTo }) =>
    (change) => {
      const letter = { content, delivery, subject, replyTo };
      const isToLead = change.by === USER && nameKey(recipient) === LEAD;
      return receipt(change, isToLead ? writeToLead(change, letter) : sendMessage(change, recipient, letter));
    },
});

const broadcastMessage = defineTool({
  name: 'broadcast_message',
  description: 'Sends the same mail to every other live member. Each one woken costs a request.',
  audience: 'roster',
  effect: 'sends-mail',
  inChat: { startsNoTurn: z.object({ delivery: z.literal('quiet') }) },
  input: {
    content: words,
    delivery: delivery.optional().describe('The default is "wakeup" from the lead, else "quiet".'),
    subject: z.string().optional(),
  },
  run:
    ({ content, delivery, subject }) =>
    (change) => {
      const letter = { content, subject, delivery: delivery ?? (hasAuthority(change.by) ? 'wakeup' : 'quiet') };
      return { messages: broadcast(change, letter).map(messageView) };
    },
});

const followupTask = defineTool({
  name: 'followup_task',
  description: 'Gives a member a new round of work, to start after its current one.',
  audience: 'lead',
  effect: 'changes-team',
  input: { target: words, message: words },
  run:
    ({ target, message }) =>
    (change) =>
      receipt(change, sendMessage(change, target, { content: message, delivery: 'wakeup' }, true)),
});

const readInbox = defineTool({
  name: 'read_inbox',
  description: "Reads mail, oldest first. The lead may read anyone's. Your own comes without this.",
  audience: 'roster',
  effect: 'reads-team',
  inChat: {
    description: "Reads your mail, oldest first, or a member's. Reports reach you only this way.",
  },
  input: {
    agent_name: words.optional(),
    unread_only: z.boolean().optional().describe('The default is true for your own inbox.'),
    limit: z.int().min(1).optional(),
    cursor: cursor.optional(),
  },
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

export const mailTools: Tool[] = [sendMessageTool, broadcastMessage, followupTask, readInbox, readGoal];
