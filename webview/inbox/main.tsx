import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { filter as filterSchema, inboxUpdate } from '../../src/view-messages/inbox';
import type { Filter, InboxMessage, InboxParts, InboxTeam } from '../../src/view-messages/inbox';
import { useViewModel, useSaved, type ViewModel } from '../channel';
import { Announcement, Verbatim } from '../controls';
import { mount } from '../mount';
import { StartForm } from '../start/form';
import { Composer } from './composer';
import { draft as draftSchema, EMPTY_DRAFT, type Draft } from './draft';
import { Filters, NO_FILTER } from './filters';
import './inbox.css';
import { Mail } from './mail';
import { Queue, useNewest } from './queue';

function TeamInbox({ team, viewModel }: { team: InboxTeam; viewModel: ViewModel<InboxParts, InboxMessage> }): VNode {
  const { questions = [], list, threadReply } = viewModel.parts;
  const [filter, setFilter] = useSaved(`${team.id}/filter`, filterSchema, NO_FILTER);
  const [draft, changeDraft] = useSaved(`${team.id}/draft`, draftSchema, EMPTY_DRAFT);
  const box = useRef<HTMLTextAreaElement>(null);

  const inThread = threadReply && threadReply.thread === filter.thread ? threadReply : undefined;

  /** Opening a thread cancels a reply that has no text yet. */
  function changeFilter(change: Partial<Filter>): void {
    if (change.thread !== undefined && !draft.content) changeDraft({ replyTo: undefined });
    setFilter(change);
  }

  function reply(to: string, replyTo: Draft['replyTo']): void {
    changeDraft({ to, replyTo, quiet: false });
    box.current?.focus();
  }

  return (
    <>
      <Queue team={team.id} questions={questions} onReply={reply} />
      <main aria-label="Mail" tabIndex={-1}>
        <Filters team={team} filter={filter} count={list?.count} onChange={changeFilter} />
        <Mail team={team} filter={filter} list={list} rows={viewModel.rows} onFilter={changeFilter} onReply={reply} />
      </main>
      {team.readOnly ? (
        (questions.length === 0 || draft.content) && (
          <footer class="muted">
            {questions.length === 0 && <p>{team.readOnly}</p>}
            {draft.content && <Verbatim text={draft.content} label="Your unsent message" />}
          </footer>
        )
      ) : (
        <Composer team={team} draft={draft} inThread={inThread} box={box} onChange={changeDraft} />
      )}
      <Announcement text={useNewest(questions)} />
    </>
  );
}

function Inbox(): VNode | null {
  const viewModel = useViewModel(inboxUpdate);
  const { team } = viewModel.parts;
  if (team) return <TeamInbox key={team.id} team={team} viewModel={viewModel} />;
  return team === null ? (
    <main>
      <StartForm isSmall />
    </main>
  ) : null;
}

mount(<Inbox />);
