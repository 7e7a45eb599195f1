// A text box that lists completions for the word at the caret. The arrows choose one, and Enter or Tab takes it.
import type { ComponentChildren, RefObject, TextareaHTMLAttributes, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Announcement } from './controls';

export interface Completion {
  /** What replaces the word. */
  text: string;
  /** What a screen reader says. */
  label: string;
  row: ComponentChildren;
}

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  attributes: TextareaHTMLAttributes;
  list: { id: string; label: string; completions: Completion[] };
  /** Where the word that is being completed starts and ends. */
  word: { from: number; to: number };
  /** What keys do while no completion is listed. */
  keys: Partial<Record<string, () => void>>;
  onChange: (text: string) => void;
  /** Receives the caret while the user types, and nothing once they have moved on. */
  onCaret: (caret: number | undefined) => void;
}

export function CompletingBox({ box, attributes, list, word, keys, onChange, onCaret }: Props): VNode {
  const { id, label, completions } = list;
  const [index, setIndex] = useState(0);
  const chosen = completions[index];
  const close = (): void => onCaret(undefined);
  useLayoutEffect(() => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' }), [id, index]);

  function edited({ value, selectionStart }: HTMLTextAreaElement): void {
    onChange(value);
    onCaret(selectionStart);
    setIndex(0);
  }

  function complete({ text }: Completion): void {
    if (!box.current) return;
    box.current.setRangeText(text, word.from, word.to, 'end');
    edited(box.current);
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (!chosen) return keys[key];
    const move = (by: number) => () => setIndex((index + by + completions.length) % completions.length);
    const take = (): void => complete(chosen);
    return { ArrowDown: move(1), ArrowUp: move(-1), Enter: take, Tab: take, Escape: close }[key];
  }

  return (
    <>
      <textarea
        {...attributes}
        ref={box}
        dir="auto"
        aria-autocomplete="list"
        aria-controls={chosen && id}
        aria-activedescendant={chosen && `${id}-${index}`}
        onInput={({ currentTarget }) => edited(currentTarget)}
        onBlur={close}
        onClick={close}
        onKeyDown={(event) => {
          const action = event.isComposing ? undefined : actionFor(event);
          if (action) event.preventDefault();
          else if (/^(Arrow|Home|End)/.test(event.key)) close();
          action?.();
        }}
      />
      {chosen && (
        <ul id={id} role="listbox" aria-label={label} tabIndex={0}>
          {completions.map((completion, at) => (
            <li
              key={completion.text}
              id={`${id}-${at}`}
              role="option"
              aria-selected={at === index}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(completion);
              }}
            >
              {completion.row}
            </li>
          ))}
        </ul>
      )}
      <Announcement text={chosen ? `${chosen.label}, ${index + 1} of ${completions.length}` : ''} />
    </>
  );
}
