import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { InboxMessage } from '../../src/view-messages/inbox';
import { Markdown } from '../markdown';
import { Button } from '../toolkit';
import { post } from './host';

const RECEIPTS: Record<InboxMessage['state'] | 'quiet', { icon: string; meaning: string }> = {
  queued: { icon: 'clock', meaning: 'Stored, and waiting for the recipient' },
  quiet: { icon: 'bell-slash', meaning: "Stored quietly, for the recipient's next turn" },
  delivered: { icon: 'check', meaning: "In the recipient's transcript" },
  seen: { icon: 'check-all', meaning: 'Read, or answered after' },
};

const PREVIEW_CHARS = 700;
const AT_END_PX = 24;

function Message({ message }: { message: InboxMessage }): VNode {
  const { from, to, subject, content, delivery, state, sentAt } = message;
  const [isOpen, setOpen] = useState(false);
  const isNotice = from === 'muster';
  const preview = isNotice ? content.split('\n', 1).join('').slice(0, PREVIEW_CHARS) : content.slice(0, PREVIEW_CHARS);
  const receipt = RECEIPTS[delivery === 'quiet' && state === 'queued' ? 'quiet' : state];
  const time = new Date(sentAt);
  const person = (name: string): string => (name === 'user' ? 'you' : name);
  return (
    <li class={`message${isNotice ? ' notice' : ''}${to === 'user' ? ' for-user' : ''}`}>
      <header>
        <span class="route">
          <b>{person(from)}</b> → {person(to)}
        </span>
        <time dateTime={sentAt} title={time.toLocaleString()}>
          {time.toLocaleTimeString([], { timeStyle: 'short' })}
        </time>
        <span class="receipt" title={receipt.meaning}>
          <i class={`codicon codicon-${receipt.icon}`} aria-hidden="true" />
          {state}
        </span>
      </header>
      {subject && (
        <div class="subject" dir="auto">
          {subject}
        </div>
      )}
      <Markdown text={isOpen ? content : preview} />
      {preview !== content && (
        <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </li>
  );
}

/** Follows new mail, unless the user has scrolled up to read. */
export function MessageList({ messages, hasEarlier }: { messages: InboxMessage[]; hasEarlier: boolean }): VNode {
  const scroller = useRef<HTMLElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [messages]);

  return (
    <main
      ref={scroller}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < AT_END_PX;
      }}
    >
      {hasEarlier && (
        <Button appearance="secondary" onClick={() => post({ type: 'show-earlier' })}>
          Show Earlier Messages
        </Button>
      )}
      {messages.length === 0 && <p class="hint">No mail yet.</p>}
      <ol aria-label="Messages">
        {messages.map((message) => (
          <Message key={message.id} message={message} />
        ))}
      </ol>
    </main>
  );
}
