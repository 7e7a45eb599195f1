// A model and a clock that a test works by hand, one request or one timer at a time.

/** Queues by key. Each item goes to the next taker in order, whether the item or the taker arrives first. */
function exchange() {
  const lanes = new Map();
  const laneOf = (key) => lanes.get(key) ?? lanes.set(key, { items: [], takers: [] }).get(key);
  return {
    put(key, item) {
      const { items, takers } = laneOf(key);
      if (takers.length > 0) takers.shift()(item);
      else items.push(item);
    },
    take(key) {
      const { items, takers } = laneOf(key);
      return items.length > 0 ? Promise.resolve(items.shift()) : new Promise((resolve) => takers.push(resolve));
    },
  };
}

/** A request stays in flight, and ignores cancellation, until the test calls its `reply` or `fail`. */
export function puppetModel() {
  const requests = exchange();
  return {
    script: (seen) => new Promise((reply, fail) => requests.put(seen.member, { ...seen, reply, fail })),
    /** The member's next request. */
    asked: requests.take,
  };
}

/** No time passes until the test calls `elapse(ms)`, which ends the next sleep of just that length. */
export function puppetClock() {
  const sleepers = exchange();
  return {
    sleep: (ms, signal) =>
      new Promise((wake, reject) => {
        signal?.throwIfAborted();
        signal?.addEventListener('abort', () => reject(signal.reason));
        sleepers.put(ms, { wake, signal });
      }),
    async elapse(ms) {
      let sleeper;
      do sleeper = await sleepers.take(ms);
      while (sleeper.signal?.aborted);
      sleeper.wake();
    },
  };
}
