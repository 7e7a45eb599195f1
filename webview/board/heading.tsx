import type { ComponentChildren, VNode } from 'preact';
import type { PageTeam } from '../../src/view-messages/team-page';
import { view as viewSchema, type View } from '../../src/view-messages/team-page-requests';
import type { Change } from '../channel';
import { Icon, IconButton, Mark } from '../controls';
import { running } from './post';
import type { Setup } from './scene';

interface HeadingProps {
  team: PageTeam;
  onNew: () => void;
  /** Undefined if the pending questions are already in view. */
  onNeeds: (() => void) | undefined;
  children: ComponentChildren;
}

export function Heading({ team, onNew, onNeeds, children }: HeadingProps): VNode {
  const { name, standing, completed, total, spend, needs } = team;
  return (
    <div class="heading">
      <div class="title">
        {children}
        <h1 class="clipped" title={name}>
          <bdi>{name}</bdi>
        </h1>
        <span class="standing">
          <Mark icon={standing.icon} tone={standing.tone} />
          {standing.label}
        </span>
        <button class="new-team link" onClick={onNew}>
          New Team
        </button>
      </div>
      <div class="figures">
        {total > 0 && (
          <span class="progress">
            <progress value={completed} max={total} aria-label="Tasks completed" />
            {completed} of {total} tasks
          </span>
        )}
        <span class="muted">{spend}</span>
        {onNeeds && needs.length > 0 && (
          <button class="needs" onClick={onNeeds}>
            <Icon name="bell-dot" />
            <b>{needs.length} waiting for you</b>
            <bdi class="clipped">{needs[0]}</bdi>
          </button>
        )}
      </div>
    </div>
  );
}

const TITLES: Record<View, string> = {
  conversation: 'Conversation',
  result: 'Result',
  columns: 'Columns',
  graph: 'Graph',
  timeline: 'Timeline',
};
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

interface ToolbarProps {
  team: PageTeam;
  view: View;
  setup: Setup;
  onView: (view: View) => void;
  onSetup: Change<Setup>;
}

export function Toolbar({ team, view, setup, onView, onSetup }: ToolbarProps): VNode {
  const isPaused = team.status === 'paused';
  return (
    <div class="toolbar">
      <Tabs view={view} onView={onView} />
      {view === 'columns' && (
        <select
          aria-label="Group by"
          value={String(setup.byMember)}
          onChange={({ currentTarget }) => onSetup({ byMember: currentTarget.value === 'true' })}
        >
          <option value="false">By status</option>
          <option value="true">By member</option>
        </select>
      )}
      {view === 'timeline' && (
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
          <IconButton icon="add" label="Add Task" onClick={running('addTask', { team: team.id })} />
          <IconButton
            icon={isPaused ? 'debug-start' : 'debug-pause'}
            label={isPaused ? 'Resume Team' : 'Pause Team'}
            onClick={running(isPaused ? 'resumeTeam' : 'pauseTeam', { team: team.id })}
          />
        </>
      )}
    </div>
  );
}
