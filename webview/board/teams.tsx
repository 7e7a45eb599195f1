// The list of this folder's teams. A wide page shows it at the side, and a narrow page in a drawer.
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ListedTeam } from '../../src/view-messages/team-page';
import { Icon, Mark } from '../controls';
import { ArrowKeys } from './arrow-keys';
import { post } from './post';
import './teams.css';

const MINUTE_MS = 60_000;

function ageText(ms: number): string {
  const minutes = Math.floor(ms / MINUTE_MS);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 60 / 24)}d ago`;
}

function useMinute(): number {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

interface Props {
  teams: ListedTeam[];
  /** Absent while the start form is shown. */
  current: string | undefined;
  isOpen: boolean;
  onClose: () => void;
  onNew: () => void;
}

export function TeamList({ teams, current, isOpen, onClose, onNew }: Props): VNode {
  const now = useMinute();
  const [hasArchived, setHasArchived] = useState(false);
  const nav = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (isOpen) nav.current?.querySelector<HTMLElement>('[aria-current=true]')?.focus();
  }, [isOpen]);

  function close(): void {
    if (isOpen) document.querySelector<HTMLElement>('.list-button button')?.focus();
    onClose();
  }
  const choosing = (action: () => void) => (): void => {
    close();
    action();
  };

  return (
    <>
      {isOpen && <div class="backdrop" onClick={close} />}
      <nav
        ref={nav}
        class={isOpen ? 'teams open' : 'teams'}
        aria-label="Teams"
        onKeyDown={({ key }) => key === 'Escape' && close()}
        onFocusOut={({ relatedTarget: next }) => next instanceof Node && !nav.current?.contains(next) && onClose()}
      >
        <ArrowKeys class="team-list">
          <button class="listed" data-stop="new" aria-current={current === undefined} onClick={choosing(onNew)}>
            <Icon name="add" />
            New Team
          </button>
          <ul>
            {teams.map(({ id, name, standing, createdAt, spend }) => (
              <li key={id}>
                <button
                  class="listed"
                  data-stop={id}
                  title={name}
                  aria-current={id === current}
                  onClick={choosing(() => post({ type: 'run', command: 'showBoard', team: id }))}
                >
                  <Mark icon={standing.icon} tone={standing.tone} />
                  <bdi class="clipped">{name}</bdi>
                  <span class="facts">{[standing.label, ageText(now - createdAt), spend].join(' · ')}</span>
                </button>
              </li>
            ))}
          </ul>
          {hasArchived ? (
            teams.every(({ standing }) => standing.label !== 'archived') && (
              <p class="more muted">There are no archived teams.</p>
            )
          ) : (
            <button
              class="more link"
              data-stop="archived"
              onClick={() => {
                setHasArchived(true);
                post({ type: 'list-archived' });
              }}
            >
              Show archived teams
            </button>
          )}
        </ArrowKeys>
      </nav>
    </>
  );
}
