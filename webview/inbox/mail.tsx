// The list of messages. Mail to the user is marked as read once it has been in view.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Filter, InboxMessage, InboxTeam } from '../../src/view-messages/inbox';
import type { List, Stretch } from '../../src/view-messages/page';
import { Announcement, Empty } from '../controls';
import { LongList } from '../long-list';
import { isFiltered, NO_FILTER } from './filters';
import { highlight } from './highlight';
import { Message, type OnReply } from './message';
import { post } from './post';

const TYPING_PAUSE_MS = 200;

interface Props {
  team: InboxTeam;
  filter: Filter;
  list: List | null | undefined;
  rows: ReadonlyMap<string, InboxMessage>;
  onFilter: (change: Partial<Filter>) => void;
  onReply: OnReply;
}

export function Mail({ team, filter, list, rows, onFilter, onReply }: Props): VNode | null {
  const [stretch, setStretch] = useState<Stretch>();
  /** Messages that were unread when they came into view stay highlighted. */
  const [fresh, setFresh] = useState<InboxMessage[]>([]);
  // A search reads all mail, so it waits for a pause in the typing.
  const [search, setSearch] = useState(filter.search);
  useEffect(() => {
    const timer = setTimeout(() => setSearch(filter.search), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [filter.search]);
  const wanted = { ...filter, search: filter.search && search };
  useEffect(() => post({ type: 'want', team: team.id, filter: wanted, stretch }), [JSON.stringify(wanted), stretch]);
  const isFresh = (id: string): boolean => fresh.some((one) => one.id === id);

  function onView(messages: InboxMessage[]): void {
    highlight(filter.search);
    const read = messages.filter(({ id, isNew }) => isNew && !isFresh(id));
    if (read.length === 0) return;
    post({ type: 'read', team: team.id, ids: read.map(({ id }) => id) });
    setFresh((before) => [...before, ...read].slice(-100));
  }

  if (!list) return null;
  if (list.count === 0) {
    return isFiltered(filter) ? (
      <Empty icon="search">
        No message matches.
        <button class="link" onClick={() => onFilter(NO_FILTER)}>
          Show All Mail
        </button>
      </Empty>
    ) : (
      <Empty icon="inbox">No mail yet.</Empty>
    );
  }
  const latest = fresh.at(-1);
  const kind = filter.thread !== undefined ? 'thread' : isFiltered(wanted) ? 'matches' : 'all';
  return (
    <>
      <LongList
        key={list.id}
        list={list}
        rows={rows}
        label="Messages"
        memory={`${team.id}/place-in-${kind}`}
        usualHeight={52}
        onStretch={setStretch}
        onView={onView}
      >
        {(message, folding) => (
          <Message
            team={team}
            message={message}
            folding={folding}
            isFresh={message.isNew || isFresh(message.id)}
            onThread={kind === 'thread' ? undefined : () => onFilter({ thread: message.id })}
            onReply={onReply}
          />
        )}
      </LongList>
      <Announcement text={latest ? `Mail from ${latest.from.name}: ${latest.content.slice(0, 200)}` : ''} />
    </>
  );
}
