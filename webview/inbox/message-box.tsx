// The box to write in. It completes `@name`, and Enter sends.
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Person } from '../../src/view-messages/page';
import { Announcement, Name } from '../controls';
import { completions, spelling, type Draft } from './draft';

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  members: Person[];
  draft: Draft;
  label: string;
  onChange: (change: Partial<Draft>) => void;
  onSend: () => void;
}

export function MessageBox({ box, members, draft: { content }, label, onChange, onSend }: Props): VNode {
  const names = members.map(({ name }) => name);
  /** Set while the user types, and not once they have moved on. */
  const [caret, setCaret] = useState<number>();
  const [index, setIndex] = useState(0);
  const { from, fitting } = completions(content, caret ?? 0, names);
  const chosen = fitting[index];
  useLayoutEffect(() => document.getElementById(`name-${index}`)?.scrollIntoView({ block: 'nearest' }), [index]);

  function edited(element: HTMLTextAreaElement): void {
    onChange({ content: element.value });
    setCaret(element.selectionStart);
    setIndex(0);
  }

  function complete(name: string): void {
    if (!box.current) return;
    box.current.setRangeText(`@${spelling(name)} `, from, caret ?? from, 'end');
    edited(box.current);
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (chosen === undefined) return { Enter: onSend, Escape: () => onChange({ replyTo: undefined }) }[key];
    const move = (by: number) => () => setIndex((index + by + fitting.length) % fitting.length);
    const take = (): void => complete(chosen);
    return { ArrowDown: move(1), ArrowUp: move(-1), Enter: take, Tab: take, Escape: () => setCaret(undefined) }[key];
  }

  return (
    <div class="message-box">
      {chosen !== undefined && (
        <ul id="names" role="listbox" aria-label="Members" tabIndex={0}>
          {fitting.map((name, at) => (
            <li
              key={name}
              id={`name-${at}`}
              role="option"
              aria-selected={at === index}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(name);
              }}
            >
              <Name person={members.find((member) => member.name === name) ?? { name: spelling(name) }} />
            </li>
          ))}
        </ul>
      )}
      <textarea
        ref={box}
        class="field"
        dir="auto"
        value={content}
        placeholder={`${label}, or @name`}
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={chosen && 'names'}
        aria-activedescendant={chosen && `name-${index}`}
        onInput={({ currentTarget }) => edited(currentTarget)}
        onBlur={() => setCaret(undefined)}
        onClick={() => setCaret(undefined)}
        onKeyDown={(event) => {
          const action = event.isComposing ? undefined : actionFor(event);
          if (action) event.preventDefault();
          else if (/^(Arrow|Home|End)/.test(event.key)) setCaret(undefined);
          action?.();
        }}
      />
      <Announcement text={chosen === undefined ? '' : `${spelling(chosen)}, ${index + 1} of ${fitting.length}`} />
    </div>
  );
}
