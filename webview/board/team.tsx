// The page of one team: its heading, its tabs, and the task that is open beside them.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import * as z from 'zod';
import type { Card } from '../../src/view-messages/board';
import type { Stretch } from '../../src/view-messages/page';
import type { PageTeam, ShownMoment, TeamPageParts, TeamPageRow } from '../../src/view-messages/team-page';
import { view as viewSchema, type View } from '../../src/view-messages/team-page-requests';
import { useSaved, type Change, type ViewModel } from '../channel';
import { Announcement, Empty } from '../controls';
import { Queue, useNewest } from '../inbox/queue';
import { Button } from '../toolkit';
import { Columns } from './columns';
import { Conversation } from './conversation';
import { Crew } from './crew';
import { TaskDetail } from './detail';
import { Graph } from './graph';
import { Heading, Toolbar } from './heading';
import { draft as draftSchema, LeadBox, type Draft } from './lead-box';
import { post, running } from './post';
import { Result } from './result';
import { Roster } from './roster';
import type { Scene, Setup } from './scene';
import { TimelineView } from './timeline';

/**
 * `home` is the team's default tab when the page last saw it. `base` is the base commit of the change that `leftOut`
 * refers to.
 */
const place = z.object({
  view: viewSchema,
  home: viewSchema,
  leftOut: z.array(z.string()),
  base: z.string().optional(),
});

const numberOf = ({ id }: Card): number => Number(id.slice('task-'.length));

interface Props {
  team: PageTeam;
  viewModel: ViewModel<TeamPageParts, TeamPageRow>;
  setup: Setup;
  onSetup: Change<Setup>;
  /** Shown before the team's name. */
  children: ComponentChildren;
}

function useRows(rows: ReadonlyMap<string, TeamPageRow>): { cards: Card[]; moments: Map<string, ShownMoment> } {
  return useMemo(() => {
    const [cards, moments] = [new Array<Card>(), new Map<string, ShownMoment>()];
    for (const [key, row] of rows) {
      if ('kind' in row) moments.set(key, row);
      else cards.push(row);
    }
    return { cards: cards.sort((a, b) => numberOf(a) - numberOf(b)), moments };
  }, [rows]);
}

function TaskBoard({ scene, view, byMember }: { scene: Scene; view: View; byMember: boolean }): VNode {
  const { team, cards } = scene;
  return (
    <>
      {!(view === 'columns' && byMember && team.total > 0) && <Roster scene={scene} />}
      {team.total === 0 ? (
        <Empty icon="tasklist">
          There are no tasks yet. The lead adds tasks when it splits a goal.
          {team.isWritable && <Button onClick={running('addTask', { team: team.id })}>Add Task</Button>}
        </Empty>
      ) : (
        cards.length === team.total &&
        (view === 'graph' ? <Graph scene={scene} /> : <Columns scene={scene} byMember={byMember} />)
      )}
    </>
  );
}

export function TeamView({ team, viewModel: { parts, rows }, setup, onSetup, children }: Props): VNode {
  const { members = [], questions = [], notes = [], conversation, result, timeline, detail } = parts;
  const { id, home } = team;
  const [{ view, leftOut, home: lastHome }, onPlace] = useSaved<z.infer<typeof place>>(`${id}/place`, place, {
    view: home,
    home,
    leftOut: [],
  });
  const [draft, onDraft] = useSaved<Draft>(`${id}/draft`, draftSchema, { content: '' });
  const [stretch, setStretch] = useState<Stretch>();
  /** Goes up each time that the message box is to take the focus. */
  const [summons, setSummons] = useState(Number(view === 'conversation' && document.hasFocus()));
  const { cards, moments } = useRows(rows);
  const task = setup.open?.team === id ? setup.open.task : undefined;
  const isTold = view === 'conversation' || view === 'result';

  useEffect(
    () => post({ type: 'want', team: id, view, task, period: setup.period, stretch, leftOut }),
    [view, setup.open, setup.period, stretch, leftOut],
  );
  // When the team's default tab changes, the page switches to it, unless the user has chosen another tab or is writing.
  useLayoutEffect(() => {
    if (home !== lastHome) onPlace({ home, ...(view === lastHome && !draft.content && { view: home }) });
  }, [home]);
  const base = result?.change?.base;
  useLayoutEffect(() => onPlace((before) => (base && base !== before.base ? { base, leftOut: [] } : {})), [base]);
  useEffect(() => {
    if (isTold && team.unread > 0) post({ type: 'read', team: id });
  }, [isTold, team.unread]);

  function write(answers?: Draft['answers']): void {
    onDraft({ answers });
    onPlace({ view: 'conversation' });
    setSummons(summons + 1);
  }
  function turnTo(next: View): void {
    onPlace({ view: next });
    setSummons(0);
  }

  const scene: Scene = {
    team,
    members,
    cards,
    openTask: task,
    onOpen: (one) => onSetup({ open: { team: id, task: one } }),
  };
  const queue = (
    <Queue
      team={id}
      questions={questions}
      onReply={(member, to) => write(to && { member, message: to.id, excerpt: to.excerpt })}
    />
  );
  const tabs: Record<View, () => ComponentChildren> = {
    conversation: () => (
      <div class="talk">
        <div class="thread">
          {queue}
          <Conversation
            scene={scene}
            list={conversation}
            rows={moments}
            onStretch={setStretch}
            onResult={() => turnTo('result')}
          />
          <LeadBox scene={scene} draft={draft} summons={summons} onChange={onDraft} />
        </div>
        <Crew scene={scene} notes={notes} />
      </div>
    ),
    result: () => (
      <>
        {queue}
        {result && (
          <Result
            scene={scene}
            result={result}
            leftOut={leftOut}
            onLeftOut={(paths) => onPlace({ leftOut: paths })}
            onWrite={() => write()}
          />
        )}
      </>
    ),
    columns: () => <TaskBoard scene={scene} view={view} byMember={setup.byMember} />,
    graph: () => <TaskBoard scene={scene} view={view} byMember={false} />,
    timeline: () => timeline && <TimelineView scene={scene} timeline={timeline} />,
  };

  return (
    <div class="board">
      <main tabIndex={-1}>
        <Heading
          team={team}
          onNew={() => onSetup({ isStart: true })}
          onNeeds={isTold ? undefined : () => turnTo('conversation')}
        >
          {children}
        </Heading>
        <Toolbar team={team} view={view} setup={setup} onView={turnTo} onSetup={onSetup} />
        <div class="view" role="tabpanel" aria-labelledby={`tab-${view}`}>
          {tabs[view]()}
        </div>
      </main>
      {detail && task !== undefined && (
        <TaskDetail
          key={detail.id}
          team={id}
          detail={detail}
          card={cards.find((card) => card.id === detail.id)}
          onClose={() => onSetup({ open: undefined })}
        />
      )}
      <Announcement text={`${team.completed} of ${team.total} tasks completed. The team: ${team.standing.label}.`} />
      <Announcement text={useNewest(questions)} />
    </div>
  );
}
