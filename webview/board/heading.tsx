import type { VNode } from 'preact';
import { view as viewSchema, type BoardTeam, type View } from '../../src/view-messages/board';
import type { Change } from '../channel';
import { Icon, IconButton } from '../controls';
import { post } from './post';
import type { Setup } from './scene';

export function Heading({ team }: { team: BoardTeam }): VNode {
  const { id, name, status, completed, total, spend, needs } = team;
  return (
    <div class="heading">
      <h1 class="clipped">
        <bdi>{name}</bdi>
      </h1>
      {status !== 'active' && <span class="badge">{status}</span>}
      {total > 0 && (
        <span class="progress">
          <progress value={completed} max={total} aria-label="Tasks completed" />
          {completed} of {total} tasks
        </span>
      )}
      <span class="muted">{spend}</span>
      {needs.length > 0 && (
        <button class="needs" title="Show Inbox" onClick={() => post({ type: 'run', command: 'showInbox', team: id })}>
          <Icon name="bell-dot" />
          <b>{needs.length} waiting for you</b>
          <bdi class="clipped">{needs[0]}</bdi>
        </button>
      )}
    </div>
  );
}

const TITLES: Record<View, string> = { columns: 'Columns', graph: 'Graph', timeline: 'Timeline' };
const PERIODS = { 'All time': '', 'Last hour': 3_600_000, 'Last 10 minutes': 600_000, 'Last minute': 60_000 };

function Tabs({ view, onView }: { view: View; onView: (view: View) => void }): VNode {
  const views = viewSchema.options;
  function onKeyDown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && views.at((views.indexOf(view) + step) % views.length);
    if (!next) return;
    onView(next);
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div role="tablist" aria-label="View" onKeyDown={onKeyDown}>
      {views.map((one) => (
        <button
          key={one}
          id={`tab-${one}`}
          role="tab"
          aria-selected={one === view}
          tabIndex={one === view ? 0 : -1}
          onClick={() => onView(one)}
        >
          {TITLES[one]}
        </button>
      ))}
    </div>
  );
}

export function Toolbar({ team, setup, onSetup }: { team: BoardTeam; setup: Setup; onSetup: Change<Setup> }): VNode {
  const run = (command: 'addTask' | 'pauseTeam' | 'resumeTeam') => () => post({ type: 'run', command, team: team.id });
  const isPaused = team.status === 'paused';
  return (
    <div class="toolbar">
      <Tabs view={setup.view} onView={(view) => onSetup({ view })} />
      {setup.view === 'columns' && (
        <select
          aria-label="Group by"
          value={String(setup.byMember)}
          onChange={({ currentTarget }) => onSetup({ byMember: currentTarget.value === 'true' })}
        >
          <option value="false">By status</option>
          <option value="true">By member</option>
        </select>
      )}
      {setup.view === 'timeline' && (
        <select
          aria-label="Period"
          value={setup.period ?? ''}
          onChange={({ currentTarget }) => onSetup({ period: Number(currentTarget.value) || undefined })}
        >
          {Object.entries(PERIODS).map(([title, ms]) => (
            <option value={ms}>{title}</option>
          ))}
        </select>
      )}
      {team.isWritable && (
        <>
          <IconButton icon="add" label="Add Task" onClick={run('addTask')} />
          <IconButton
            icon={isPaused ? 'debug-start' : 'debug-pause'}
            label={isPaused ? 'Resume Team' : 'Pause Team'}
            onClick={run(isPaused ? 'resumeTeam' : 'pauseTeam')}
          />
        </>
      )}
    </div>
  );
}
