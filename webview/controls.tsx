// Small components that all pages share.
import '@vscode/codicons/dist/codicon.css';
import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from '../src/view-messages/board';
import type { Person } from '../src/view-messages/page';
import './base.css';

export const Icon = ({ name }: { name: string }): VNode => <i class={`codicon codicon-${name}`} aria-hidden="true" />;

/** An icon in the colour of good, doubtful or bad news. */
export const Mark = ({ icon, tone }: { icon: string; tone?: Tone }): VNode => (
  <span class="mark-icon" data-tone={tone}>
    <Icon name={icon} />
  </span>
);

/** With `isOn` it is a toggle. */
export const IconButton = (props: { icon: string; label: string; isOn?: boolean; onClick: () => void }): VNode => (
  <button
    class="icon-button"
    title={props.label}
    aria-label={props.label}
    aria-pressed={props.isOn}
    onClick={props.onClick}
  >
    <Icon name={props.icon} />
  </button>
);

/** Gives an element and all inside it the person's colour, as `--tint`. */
export const tint = (person: Person | undefined): Record<string, string> => ({
  '--tint': person?.color ? `var(--vscode-muster-member${person.color})` : 'var(--vscode-descriptionForeground)',
});

export const called = (name: string): string => (name === 'user' ? 'you' : name);

export const Name = ({ person }: { person: Person }): VNode => (
  <span class={person.color ? 'name marked' : 'name'} style={tint(person)} title={person.name}>
    <bdi>{called(person.name)}</bdi>
  </span>
);

export const Empty = ({ icon, children }: { icon: string; children: ComponentChildren }): VNode => (
  <div class="empty">
    <Icon name={icon} />
    {children}
  </div>
);

/** A screen reader says `text` each time that it changes. */
export const Announcement = ({ text }: { text: string }): VNode => (
  <div class="unseen" aria-live="polite" aria-atomic="true">
    {text}
  </div>
);

const TINTS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** Text as it is, in a box that scrolls. */
export function Verbatim({ text, label, isDiff = false }: { text: string; label: string; isDiff?: boolean }): VNode {
  const lines = isDiff && text.split('\n').map((line) => <div class={TINTS[line.charAt(0)]}>{line || ' '}</div>);
  return (
    <pre class="verbatim" tabIndex={0} role="group" aria-label={label}>
      {lines || text}
    </pre>
  );
}

export const ShowAll = ({ isUnfolded, onToggle }: { isUnfolded: boolean; onToggle: () => void }): VNode => (
  <button class="link" aria-expanded={isUnfolded} onClick={onToggle}>
    {isUnfolded ? 'Show less' : 'Show all'}
  </button>
);
