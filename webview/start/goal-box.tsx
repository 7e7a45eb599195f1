// The box for the goal. It completes `#path`, takes pasted images, and Enter starts the team.
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { StartParts } from '../../src/view-messages/start';
import { Announcement, Icon } from '../controls';
import { attachImages } from './attachments';
import { post } from './use-form';

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  goal: string;
  files: StartParts['files'] | undefined;
  isBusy: boolean;
  onChange: (goal: string) => void;
  onStart: () => void;
}

const mentionOf = (path: string): string => (/\s/.test(path) ? `#"${path}" ` : `#${path} `);

export function GoalBox({ box, goal, files, isBusy, onChange, onStart }: Props): VNode {
  /** Set while the user types, and not once they have moved on. */
  const [caret, setCaret] = useState<number>();
  const [index, setIndex] = useState(0);
  const query = caret === undefined ? undefined : /(?<![^\s(])#([^\s#"]*)$/.exec(goal.slice(0, caret))?.[1];
  // The last answer serves until the next. A number is more likely an issue's than a part of a file's name.
  const paths =
    query === undefined || /^\d+$/.test(query)
      ? []
      : (files ?? []).filter((path) => path.toLowerCase().includes(query.toLowerCase()));
  const chosen = paths[index];
  useLayoutEffect(() => {
    if (query !== undefined) post({ type: 'start/find-files', query });
  }, [query]);
  useLayoutEffect(() => document.getElementById(`path-${index}`)?.scrollIntoView({ block: 'nearest' }), [index]);

  function edited({ value, selectionStart }: HTMLTextAreaElement): void {
    onChange(value);
    setCaret(selectionStart);
    setIndex(0);
  }

  function complete(path: string): void {
    if (!box.current || caret === undefined || query === undefined) return;
    box.current.setRangeText(mentionOf(path), caret - query.length - 1, caret, 'end');
    edited(box.current);
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (chosen === undefined) return key === 'Enter' ? onStart : undefined;
    const move = (by: number) => () => setIndex((index + by + paths.length) % paths.length);
    const take = (): void => complete(chosen);
    return { ArrowDown: move(1), ArrowUp: move(-1), Enter: take, Tab: take, Escape: () => setCaret(undefined) }[key];
  }

  return (
    <div class="goal-box">
      <textarea
        ref={box}
        dir="auto"
        value={goal}
        readOnly={isBusy}
        placeholder="What should the team do? Type # to name a file."
        aria-label="Goal"
        aria-autocomplete="list"
        aria-controls={chosen && 'paths'}
        aria-activedescendant={chosen && `path-${index}`}
        onInput={({ currentTarget }) => edited(currentTarget)}
        onBlur={() => setCaret(undefined)}
        onClick={() => setCaret(undefined)}
        onPaste={(event) => {
          // A copy from a spreadsheet holds its text and a picture of it. The text is what was meant.
          const { clipboardData: data } = event;
          if (data && !data.getData('text/plain') && attachImages(data)) event.preventDefault();
        }}
        onKeyDown={(event) => {
          const action = event.isComposing ? undefined : actionFor(event);
          if (action) event.preventDefault();
          else if (/^(Arrow|Home|End)/.test(event.key)) setCaret(undefined);
          action?.();
        }}
      />
      {chosen !== undefined && (
        <ul id="paths" role="listbox" aria-label="Files" tabIndex={0}>
          {paths.map((path, at) => (
            <li
              key={path}
              id={`path-${at}`}
              role="option"
              aria-selected={at === index}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(path);
              }}
            >
              <Icon name="file" />
              <span class="clipped">{path}</span>
            </li>
          ))}
        </ul>
      )}
      <Announcement text={chosen === undefined ? '' : `${chosen}, ${index + 1} of ${paths.length}`} />
    </div>
  );
}
