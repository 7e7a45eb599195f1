import type { VNode } from 'preact';
import type { InboxMessage, InboxTeam } from '../../src/view-messages/inbox';
import { called, Icon, IconButton, Name, ShowAll } from '../controls';
import type { Folding } from '../long-list';
import { Markdown } from '../markdown';
import type { Draft } from './draft';

const RECEIPTS: Record<InboxMessage['state'] | 'quiet', { icon: string; meaning: string }> = {
  queued: { icon: 'clock', meaning: 'Queued: stored, and waiting for the recipient' },
  quiet: { icon: 'bell-slash', meaning: "Queued: stored quietly, for the recipient's next turn" },
  delivered: { icon: 'check', meaning: "Delivered: in the recipient's transcript" },
  seen: { icon: 'check-all', meaning: 'Seen: the recipient has read it, or has replied since it arrived' },
};

const TIME = new Intl.DateTimeFormat([], { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat([], { month: 'short', day: 'numeric' });

export type OnReply = (to: string, replyTo: Draft['replyTo']) => void;

interface Props {
  team: InboxTeam;
  message: InboxMessage;
  folding: Folding;
  isFresh: boolean;
  /** Absent inside a thread. */
  onThread?: () => void;
  onReply: OnReply;
}

export function Message({ team, message, folding, isFresh, onThread, onReply }: Props): VNode {
  const { id, from, to, subject, content, isLong, delivery, state, repliesTo, replies } = message;
  const isNotice = from.name === 'muster';
  const isOneLine = isNotice && to.name !== 'user' && isLong && !folding.isUnfolded;
  const other = from.name === 'user' ? to.name : from.name;
  const receipt = RECEIPTS[delivery === 'quiet' && state === 'queued' ? 'quiet' : state];
  const time = new Date(message.sentAt);
  const isToday = time.toDateString() === new Date().toDateString();
  return (
    <div class={`message${isNotice ? ' muted' : ''}${isFresh ? ' fresh' : ''}`}>
      <header>
        <Name person={from} />
        <span class="to muted clipped">
          to <bdi>{called(to.name)}</bdi>
        </span>
        <time class="muted" dateTime={time.toISOString()} title={time.toLocaleString()}>
          {(isToday ? TIME : DAY).format(time)}
        </time>
        <span class={`receipt ${state}`} title={receipt.meaning}>
          <Icon name={receipt.icon} />
          <span class="state muted">{state}</span>
        </span>
        {!team.readOnly && !isNotice && (
          <IconButton
            icon="reply"
            label={`Reply to ${other}`}
            onClick={() => onReply(other, { id, excerpt: (subject ?? content).slice(0, 100) })}
          />
        )}
      </header>
      {onThread && repliesTo !== undefined && (
        <button class="parent muted" title="Show the thread" onClick={onThread}>
          <span class="unseen">In reply to </span>
          <bdi class="clipped">{repliesTo}</bdi>
        </button>
      )}
      {subject && (
        <div class="subject" dir="auto">
          {subject}
        </div>
      )}
      {isOneLine ? (
        <button class="notice clipped" aria-expanded={false} title="Show all" onClick={folding.onToggle}>
          {content}
        </button>
      ) : (
        <Markdown
          text={content}
          team={team.id}
          member={isNotice ? to.name : from.name}
          isTyped={from.name === 'user'}
        />
      )}
      <div class="more">
        {isLong && !isOneLine && <ShowAll {...folding} />}
        {onThread && replies > 0 && (
          <button class="link" onClick={onThread}>
            {replies} {replies === 1 ? 'reply' : 'replies'}
          </button>
        )}
      </div>
    </div>
  );
}
