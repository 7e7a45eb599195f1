import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { boardUpdate, reveal, type BoardParts, type BoardTeam, type Card } from '../../src/view-messages/board';
import { useMessages, useViewModel, useSaved, type Change, type ViewModel } from '../channel';
import { Announcement, Empty } from '../controls';
import { mount } from '../mount';
import { Button } from '../toolkit';
import './board.css';
import { Columns } from './columns';
import { TaskDetail } from './detail';
import { Graph } from './graph';
import { Heading, Toolbar } from './heading';
import { post } from './post';
import { Roster } from './roster';
import { setup as setupSchema, type Scene, type Setup } from './scene';
import { TimelineView } from './timeline';

const numberOf = ({ id }: Card): number => Number(id.slice('task-'.length));

interface Props {
  team: BoardTeam;
  viewModel: ViewModel<BoardParts, Card>;
  setup: Setup;
  onSetup: Change<Setup>;
}

function TeamBoard({ team, viewModel: { parts, rows }, setup, onSetup }: Props): VNode {
  const { members = [], timeline, detail } = parts;
  const { view, period, byMember } = setup;
  const task = setup.open?.team === team.id ? setup.open.task : undefined;
  useEffect(() => post({ type: 'want', team: team.id, view, task, period }), [view, setup.open, period]);
  const cards = useMemo(() => [...rows.values()].sort((a, b) => numberOf(a) - numberOf(b)), [rows]);
  const scene: Scene = {
    team,
    members,
    cards,
    openTask: task,
    onOpen: (id) => onSetup({ open: { team: team.id, task: id } }),
  };

  function content(): VNode | null | undefined {
    if (view === 'timeline') return timeline && <TimelineView scene={scene} timeline={timeline} />;
    if (cards.length > 0)
      return view === 'graph' ? <Graph scene={scene} /> : <Columns scene={scene} byMember={byMember} />;
    return (
      <Empty icon="tasklist">
        The board is empty. The lead adds tasks when it splits a goal.
        {team.isWritable && (
          <Button onClick={() => post({ type: 'run', command: 'addTask', team: team.id })}>Add Task</Button>
        )}
      </Empty>
    );
  }

  return (
    <div class="board">
      <main tabIndex={-1}>
        <Heading team={team} />
        <Toolbar team={team} setup={setup} onSetup={onSetup} />
        <div class="view" role="tabpanel" aria-labelledby={`tab-${view}`}>
          {view !== 'timeline' && !(view === 'columns' && byMember && cards.length > 0) && <Roster scene={scene} />}
          {content()}
        </div>
      </main>
      {detail && task !== undefined && (
        <TaskDetail
          key={detail.id}
          team={team.id}
          detail={detail}
          card={rows.get(detail.id)}
          onClose={() => onSetup({ open: undefined })}
        />
      )}
      <Announcement text={`${team.completed} of ${team.total} tasks completed. The team is ${team.status}.`} />
    </div>
  );
}

function Board(): VNode | null {
  const [setup, onSetup] = useSaved<Setup>('setup', setupSchema, { view: 'columns', byMember: false });
  useMessages(reveal, ({ team, task }) => onSetup({ open: { team, task } }));
  const viewModel = useViewModel(boardUpdate);
  const { team } = viewModel.parts;
  if (team) return <TeamBoard key={team.id} team={team} viewModel={viewModel} setup={setup} onSetup={onSetup} />;
  return team === null ? (
    <main>
      <Empty icon="organization">
        A team's tasks show here, with who is doing what.
        <Button onClick={() => post({ type: 'run', command: 'startTeam' })}>Start Team</Button>
      </Empty>
    </main>
  ) : null;
}

mount(<Board />);
