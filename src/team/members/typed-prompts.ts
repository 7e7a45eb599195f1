// A prompt that the user types into an agent's own interface is stored as their message to that member. It is marked as
// delivered, since the agent already has it.
import { writeToLead } from '../goals';
import { post } from '../mail/mailbox';
import { questionAnsweredBy } from '../mail/questions';
import type { Change } from '../model/change';
import { LEAD, USER } from '../model/names';
import type { Member } from '../model/state';

/** This many characters always fit the size limit of a message, whichever characters they are. */
export const MAX_TYPED_LENGTH = 64_000;

export interface TypedPrompt {
  /** A driver may tell of a prompt again after a reload, with the same id. */
  id: string;
  text: string;
}

function contentOf({ text }: TypedPrompt): string {
  const content = text.trim() || '[No text]';
  if (content.length < MAX_TYPED_LENGTH) return content;
  return `${content.slice(0, MAX_TYPED_LENGTH).toWellFormed()}\n[Cut here. The agent has all of it.]`;
}

/**
 * `change` must be made as the user. A prompt to the lead of an idle team starts a new goal with a new budget, so
 * `beginTurn` is called only after the prompt has been stored.
 */
export function takeTypedPrompt(change: Change, member: Member, prompt: TypedPrompt, beginTurn: () => void): void {
  if (member.life !== 'live' || member.typed?.id === prompt.id) return;
  const letter = { content: contentOf(prompt), delivery: 'wakeup' } as const;
  const envelope = { from: USER, to: member.name, ...letter };
  const { id } =
    member.name === LEAD
      ? writeToLead(change, letter)
      : post(change, envelope, questionAnsweredBy(change.state, envelope));
  beginTurn();
  change.emit({ type: 'messages-delivered', member: member.name, ids: [id], typed: prompt.id });
}
