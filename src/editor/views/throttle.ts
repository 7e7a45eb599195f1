/** Runs `action` once, `ms` after the first of a burst of calls. No timer runs while nothing changes. */
export function throttle(ms: number | (() => number), action: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(
      () => {
        timer = undefined;
        action();
      },
      typeof ms === 'number' ? ms : ms(),
    );
  };
}
