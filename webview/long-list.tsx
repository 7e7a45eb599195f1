// A list of any length, of which the page holds and draws only the rows near the view. It stays at its end until the
// user scrolls away, and restores their position when it is shown again.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import * as z from 'zod';
import type { List, Stretch } from '../src/view-messages/page';
import { save, saved } from './channel';
import { Icon } from './controls';
import { useFollowing } from './use-following';
import { useVirtualizer } from './use-virtualizer';

/** Rows are asked for in pages of this many, with a page to spare on each side. */
const PAGE = 25;
/** Browsers cannot lay out an element that is much taller than this. */
const MAX_HEIGHT_PX = 20_000_000;

/** The top row in view, its height, and how much of it is scrolled away. */
const place = z.object({ list: z.string(), index: z.int(), size: z.number(), hidden: z.number() });

export interface Folding {
  isUnfolded: boolean;
  onToggle: () => void;
}

interface Props<Row> {
  /** Callers must use the list's id as the component's key. */
  list: List;
  rows: ReadonlyMap<string, Row>;
  label: string;
  /** The key under which the place in the list is saved. */
  memory: string;
  usualHeight: number;
  /** True if the list fills the page. It then handles keys whenever nothing else has the focus. */
  isWholePage?: boolean;
  onStretch: (stretch: Stretch) => void;
  /** Called with the rows in view after each change. */
  onView?: (rows: Row[]) => void;
  children: (row: Row, folding: Folding) => ComponentChildren;
}

export function LongList<Row>({
  list,
  rows,
  label,
  memory,
  usualHeight,
  isWholePage,
  onStretch,
  onView,
  children,
}: Props<Row>): VNode {
  const { id, count } = list;
  const scroller = useRef<HTMLDivElement>(null);
  const [start] = useState(() => [saved(memory, place)].find((one) => one?.list === id));
  const [height] = useState(Math.min(usualHeight, Math.floor(MAX_HEIGHT_PX / count)));
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const [focused, setFocused] = useState<{ index: number; isPending: boolean }>();

  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (index === start?.index ? start.size : height),
    initialOffset: start ? start.index * height + start.hidden : count * height,
    overscan: 3,
  });
  const items = virtualizer.getVirtualItems();
  const { startIndex: first, endIndex: last } = virtualizer.range ?? {
    startIndex: start?.index ?? count,
    endIndex: start?.index ?? count,
  };

  const following = useFollowing(scroller, !start);
  const isAtEnd = following.isOn;

  const [from, to] = [Math.max(0, Math.floor(first / PAGE) - 1) * PAGE, (Math.floor(last / PAGE) + 2) * PAGE];
  useEffect(() => onStretch({ list: id, from, to, unfolded }), [from, to, unfolded]);

  useEffect(() => {
    onView?.(items.flatMap(({ index }) => (index >= first && index <= last ? (rows.get(String(index)) ?? []) : [])));
    const top = items.find(({ index }) => index === first);
    if (!top || virtualizer.isScrolling) return;
    const hidden = (virtualizer.scrollOffset ?? 0) - top.start;
    save(memory, isAtEnd ? undefined : { list: id, index: first, size: top.size, hidden });
  }, [rows, first, last, isAtEnd, virtualizer.isScrolling]);

  useLayoutEffect(() => {
    const row = focused?.isPending && scroller.current?.querySelector(`article[data-index="${focused.index}"]`);
    if (row instanceof HTMLElement) row.focus({ preventScroll: true });
  });

  useLayoutEffect(() => {
    if (!isWholePage) return;
    const onStrayKey = (event: KeyboardEvent): void => {
      if (event.target instanceof Element && event.target.matches('body, main')) move(event);
    };
    window.addEventListener('keydown', onStrayKey);
    return () => window.removeEventListener('keydown', onStrayKey);
  });

  function onKeyDown(event: KeyboardEvent): void {
    const isOnRow = event.target instanceof HTMLElement && event.target.matches('[data-index]');
    if (isOnRow || event.target === scroller.current) move(event);
  }

  function move(event: KeyboardEvent): void {
    const [at, step] = [focused?.index ?? last, Math.max(1, last - first)];
    const goal = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - step, PageDown: at + step, Home: 0, End: count }[
      event.key
    ];
    if (goal === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, goal));
    // The row that has the focus may leave the page before the next one has come.
    scroller.current?.focus({ preventScroll: true });
    following.turn(index === count - 1);
    virtualizer.scrollToIndex(index);
    setFocused({ index, isPending: true });
  }

  const stop = focused && focused.index >= first && focused.index <= last ? focused.index : last;
  function toggle(index: number): void {
    // Stop following the end, so that the start of the expanded row stays in view.
    following.turn(false);
    setUnfolded(unfolded.includes(index) ? unfolded.filter((other) => other !== index) : [...unfolded, index]);
  }

  return (
    <div class="long-list">
      <div ref={scroller} class="scroller" tabIndex={-1} onKeyDown={onKeyDown} onScroll={following.onScroll}>
        <div
          role="feed"
          aria-busy={virtualizer.isScrolling || items.some(({ index }) => !rows.has(String(index)))}
          aria-label={label}
          style={{ height: `${virtualizer.getTotalSize()}px` }}
        >
          {items.map(({ index, start: top }) => {
            const row = rows.get(String(index));
            return (
              row && (
                <article
                  key={index}
                  ref={virtualizer.measureElement}
                  data-index={index}
                  aria-posinset={index + 1}
                  aria-setsize={count}
                  aria-labelledby={`row-${index}`}
                  tabIndex={index === stop ? 0 : -1}
                  style={{ top: `${top}px` }}
                  onFocusIn={() => setFocused({ index, isPending: false })}
                >
                  <div id={`row-${index}`} class="row">
                    {children(row, { isUnfolded: unfolded.includes(index), onToggle: () => toggle(index) })}
                  </div>
                </article>
              )
            );
          })}
        </div>
      </div>
      {!isAtEnd && !virtualizer.isAtEnd() && (
        <button
          class="to-latest"
          title="Go to the latest"
          aria-label="Go to the latest"
          onClick={() => following.turn(true)}
        >
          <Icon name="arrow-down" />
        </button>
      )}
    </div>
  );
}
