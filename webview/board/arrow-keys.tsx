// A group that Tab enters once, and in which the arrow keys go to the nearest stop in their direction.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const DIRECTIONS: Partial<Record<string, [x: number, y: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Sideways distance counts this many times more than distance in the arrow's direction. */
const SIDEWAYS = 20;

function nearest(from: HTMLElement, stops: HTMLElement[], [x, y]: [number, number]): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const distanceTo = (stop: HTMLElement): number => {
    const there = stop.getBoundingClientRect();
    const gapX = Math.max(0, there.left - here.right, here.left - there.right);
    const gapY = Math.max(0, there.top - here.bottom, here.top - there.bottom);
    const along = x * (there.left - here.left) + y * (there.top - here.top);
    return along < 1 ? Infinity : along + SIDEWAYS * (x === 0 ? gapX : gapY);
  };
  const distances = stops.map(distanceTo);
  const least = Math.min(...distances);
  return least < Infinity ? stops[distances.indexOf(least)] : undefined;
}

/** A stop is an element with a `data-stop` that is unique in the group. It keeps the focus when it is drawn elsewhere. */
export function ArrowKeys({ class: name, children }: { class: string; children: ComponentChildren }): VNode {
  const group = useRef<HTMLDivElement>(null);
  const current = useRef<string | undefined>(undefined);
  const stops = (): HTMLElement[] => [...(group.current?.querySelectorAll<HTMLElement>('[data-stop]') ?? [])];
  const hadFocus = group.current?.contains(document.activeElement);

  function markEntry(): HTMLElement | undefined {
    const all = stops();
    const entry = all.find(({ dataset }) => dataset.stop === current.current) ?? all[0];
    for (const stop of all) stop.tabIndex = stop === entry ? 0 : -1;
    return entry;
  }
  useLayoutEffect(() => {
    const entry = markEntry();
    if (hadFocus && document.hasFocus() && document.activeElement === document.body) entry?.focus();
  });

  return (
    <div
      ref={group}
      class={name}
      onFocusIn={({ target }) => {
        if (target instanceof HTMLElement) current.current = target.dataset.stop ?? current.current;
        markEntry();
      }}
      onKeyDown={(event) => {
        const direction = DIRECTIONS[event.key];
        if (!direction || event.altKey || event.ctrlKey || event.metaKey || !(event.target instanceof HTMLElement))
          return;
        event.preventDefault();
        nearest(event.target, stops(), direction)?.focus();
      }}
    >
      {children}
    </div>
  );
}
