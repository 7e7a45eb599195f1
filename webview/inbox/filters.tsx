import type { VNode } from 'preact';
import type { Filter, InboxTeam } from '../../src/view-messages/inbox';
import { Announcement, called, Icon, IconButton } from '../controls';
import { post } from './post';

export const NO_FILTER: Filter = { unread: false, search: '', member: undefined, thread: undefined };

export const isFiltered = ({ member, unread, search }: Filter): boolean =>
  member !== undefined || unread || search.trim() !== '';

interface Props {
  team: InboxTeam;
  filter: Filter;
  count: number | undefined;
  onChange: (change: Partial<Filter>) => void;
}

export function Filters({ team, filter, count = 0, onChange }: Props): VNode {
  const { unread } = team;
  const amount = `${count.toLocaleString()} ${count === 1 ? 'message' : 'messages'}`;
  if (filter.thread !== undefined) {
    return (
      <div class="filters">
        <button class="back" ref={focusOnce} onClick={() => onChange({ thread: undefined })}>
          <Icon name="arrow-left" />
          All Mail
        </button>
        <span class="muted clipped">Thread of {amount}</span>
      </div>
    );
  }
  return (
    <>
      <div class="filters" role="search">
        <input
          class="field"
          type="search"
          placeholder="Search"
          aria-label="Search mail"
          maxLength={200}
          value={filter.search}
          onInput={({ currentTarget }) => onChange({ search: currentTarget.value })}
        />
        <select
          aria-label="Show mail from or to"
          title="Show mail from or to"
          value={filter.member ?? ''}
          onChange={({ currentTarget }) => onChange({ member: currentTarget.value || undefined })}
        >
          <option value="">All</option>
          <option value="user">You</option>
          {team.members.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <IconButton
          icon="mail"
          label="Unread only"
          isOn={filter.unread}
          onClick={() => onChange({ unread: !filter.unread })}
        />
      </div>
      {unread && (
        <div class="unread">
          <button class="link" onClick={() => onChange({ ...NO_FILTER, unread: true, member: unread.reader })}>
            {unread.count.toLocaleString()} unread for {called(unread.reader)}
          </button>
          <button class="link" onClick={() => post({ type: 'read', team: team.id })}>
            Mark as Read
          </button>
        </div>
      )}
      <Announcement text={isFiltered(filter) ? amount : ''} />
    </>
  );
}

/** The button that opened the thread has gone, and the focus must not be lost with it. */
function focusOnce(button: HTMLElement | null): void {
  if (document.hasFocus()) button?.focus();
}
