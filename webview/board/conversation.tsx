import type { VNode } from 'preact';
import type { List, Stretch } from '../../src/view-messages/page';
import type { ShownMoment } from '../../src/view-messages/team-page';
import { Empty, Mark, Name, ShowAll, tint } from '../controls';
import { LongList, type Folding } from '../long-list';
import { Markdown } from '../markdown';
import './conversation.css';
import type { Scene } from './scene';

type Of<Kind> = Extract<ShownMoment, { kind: Kind }>;

const clock = new Intl.DateTimeFormat([], { timeStyle: 'short' });

const Time = ({ at }: { at: number }): VNode => (
  <time class="muted" title={new Date(at).toLocaleString()}>
    {clock.format(at)}
  </time>
);

/** What the user typed is shown as they typed it. */
function Speech({ team, speech, folding }: { team: string; speech: Of<'speech'>; folding: Folding }): VNode {
  const { at, from, about, text, isLong, calls, terms } = speech;
  const isOwn = from.name === 'user';
  return (
    <div style={tint(from)}>
      {text && (
        <div class={isOwn ? 'speech own' : 'speech'}>
          <header>
            <Name person={from} />
            <span class="muted clipped">{about}</span>
            {at !== undefined && <Time at={at} />}
          </header>
          {isOwn ? (
            <p class="typed" dir="auto">
              {text}
            </p>
          ) : (
            <Markdown text={text} team={team} member={from.name} isProse />
          )}
          {isLong && <ShowAll {...folding} />}
        </div>
      )}
      {terms && (
        <p class="happening muted">
          <Mark icon="info" />
          <bdi>{terms}</bdi>
        </p>
      )}
      {calls.map((call) => (
        <p class="happening muted">
          <Mark icon="chevron-right" />
          <bdi class="call clipped" title={call}>
            {call}
          </bdi>
        </p>
      ))}
    </div>
  );
}

function Happening({ event, onOpen }: { event: Of<'event'>; onOpen: (() => void) | undefined }): VNode {
  const { at, icon, tone, text, isResult } = event;
  return (
    <p class="happening muted">
      <Mark icon={icon} tone={tone} />
      {onOpen ? (
        <button class={isResult ? 'link' : undefined} onClick={onOpen}>
          <bdi>{text}</bdi>
        </button>
      ) : (
        <bdi>{text}</bdi>
      )}
      <Time at={at} />
    </p>
  );
}

interface Props {
  scene: Scene;
  list: List | null | undefined;
  rows: ReadonlyMap<string, ShownMoment>;
  onStretch: (stretch: Stretch) => void;
  onResult: () => void;
}

export function Conversation({ scene: { team, onOpen }, list, rows, onStretch, onResult }: Props): VNode {
  if (!list) return <div class="long-list" />;
  if (list.count === 0)
    return (
      <Empty icon="comment-discussion">
        Your conversation with the lead appears here, along with what the team does.
      </Empty>
    );
  const openerOf = ({ task, isResult }: Of<'event'>): (() => void) | undefined =>
    isResult ? onResult : task === undefined ? undefined : () => onOpen(task);
  return (
    <LongList
      list={list}
      rows={rows}
      label="Conversation"
      memory={`${team.id}/scroll`}
      usualHeight={32}
      onStretch={onStretch}
    >
      {(moment, folding) =>
        moment.kind === 'speech' ? (
          <Speech team={team.id} speech={moment} folding={folding} />
        ) : (
          <Happening event={moment} onOpen={openerOf(moment)} />
        )
      }
    </LongList>
  );
}
