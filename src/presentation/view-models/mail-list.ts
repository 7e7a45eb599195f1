// A team's mail as the inbox lists it. Each message is looked at once, when the list first reaches it.
import { randomUUID } from 'node:crypto';
import { findMessage, type Message, type TeamState } from '../../team/model/state';
import { patternsOf, type Filter } from '../../view-messages/inbox';
import type { List } from '../../view-messages/page';

export class Threads {
  /** Maps each message of a thread to the whole thread. */
  private readonly threads = new Map<Message, Message[]>();
  private reached = 0;

  constructor(readonly state: TeamState) {}

  of(message: Message): Message[] {
    for (const reply of this.state.messages.slice(this.reached)) {
      const parent = reply.replyTo === undefined ? undefined : findMessage(this.state, reply.replyTo);
      if (!parent) continue;
      const thread = this.threads.get(parent) ?? [parent];
      thread.push(reply);
      this.threads.set(parent, thread).set(reply, thread);
    }
    this.reached = this.state.messages.length;
    return this.threads.get(message) ?? [message];
  }
}

export class MailList {
  readonly patterns: RegExp[];
  private readonly id: string;
  private readonly matches: Message[] = [];
  private reached = 0;
  private readonly madeAt: number;

  constructor(
    readonly threads: Threads,
    readonly filter: Filter,
  ) {
    const { state } = threads;
    this.patterns = patternsOf(filter.search);
    this.madeAt = state.messages.length;
    // The set of unread messages keeps changing, so each unread list gets an id that is never reused.
    this.id = JSON.stringify([state.id, filter, filter.unread && randomUUID()]);
  }

  /** The messages, oldest first. New ones are only ever added at the end. */
  latest(): { list: List; messages: Message[] } {
    const { state } = this.threads;
    const root = this.filter.thread === undefined ? undefined : findMessage(state, this.filter.thread);
    const messages = root ? this.threads.of(root) : this.catchUp(state);
    return { list: { id: this.id, count: messages.length }, messages };
  }

  private catchUp({ messages }: TeamState): Message[] {
    for (let message; (message = messages[this.reached]); this.reached++) {
      const isUnread = message.state !== 'seen' || this.reached >= this.madeAt;
      if ((isUnread || !this.filter.unread) && this.fits(message)) this.matches.push(message);
    }
    return this.matches;
  }

  private fits({ from, to, subject = '', content, isCopy }: Message): boolean {
    const { member } = this.filter;
    if (isCopy && member !== to) return false;
    if (member !== undefined && from !== member && to !== member) return false;
    return this.patterns.every((pattern) => pattern.test(content) || pattern.test(subject));
  }
}
