// Keeps a list scrolled to its end. New rows, taller rows and a smaller view all move the end out of sight, so the
// position alone says nothing about what the user wants. Following stops only when the user scrolls up.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const AT_END_PX = 4;

export interface Following {
  isOn: boolean;
  turn: (isOn: boolean) => void;
  onScroll: () => void;
}

export function useFollowing(scroller: RefObject<HTMLElement | null>, atFirst: boolean): Following {
  const [isOn, setOn] = useState(atFirst);
  /** `gap` is how far the end was from the top of the view. */
  const last = useRef({ isOn: atFirst, top: 0, gap: 0 });

  function turn(wanted: boolean): void {
    last.current.isOn = wanted;
    setOn(wanted);
  }

  function onScroll(): void {
    const { scrollTop: top = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    const gap = scrollHeight - top;
    const isAtEnd = gap - clientHeight < AT_END_PX;
    if (top < last.current.top && gap > last.current.gap && !isAtEnd) turn(false);
    else if (top > last.current.top && isAtEnd) turn(true);
    Object.assign(last.current, { top, gap });
  }

  useLayoutEffect(() => {
    // The event for the user's last scroll may not have come yet.
    onScroll();
    if (last.current.isOn) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    onScroll();
  });
  return { isOn, turn, onScroll };
}
