// Everything that takes time in a simulation waits here, and the seed chooses what happens next.
import { access } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';

const isBusy = () => process.getActiveResourcesInfo().some((kind) => /Req|Immediate|Timeout/.test(kind));

export class Agenda {
  now = Date.UTC(2026, 0, 1);
  #steps = [];
  #timers = new Set();

  constructor(random) {
    this.random = random;
  }

  get isEmpty() {
    return this.#steps.length + this.#timers.size === 0;
  }

  /** For a step of the disk or a model's reply. */
  turn = () => new Promise((resolve) => this.#steps.push(resolve));

  sleep = (ms, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const onAbort = () => this.#timers.delete(timer) && reject(signal.reason);
      const timer = { at: this.now + ms, wake: () => resolve(signal?.removeEventListener('abort', onAbort)) };
      this.#timers.add(timer);
      signal?.addEventListener('abort', onAbort, { once: true });
    });

  /** Resolves when the process has done all that it can without the agenda, its real reads of files included. */
  async settle() {
    await nextTurn();
    while (isBusy()) await access('.').then(nextTurn);
  }

  /** Lets one thing happen. Now and then a timer comes first, as when a disk or a model is very slow. */
  async advance() {
    const { random } = this;
    if (this.#steps.length > 0 && !random.oneIn(50)) {
      this.now += random.below(200);
      this.#steps.splice(random.below(this.#steps.length), 1)[0]();
    } else if (this.#timers.size > 0) {
      const timer = [...this.#timers].reduce((first, other) => (other.at < first.at ? other : first));
      this.#timers.delete(timer);
      this.now = Math.max(this.now, timer.at);
      timer.wake();
    }
    await this.settle();
  }

  /** Advances until `isDone`, which by default is when nothing is left to happen. Fails if that does not come. */
  async runUntil(isDone = () => this.isEmpty) {
    await this.settle();
    for (let steps = 0; !isDone(); steps++) {
      if (this.isEmpty) throw new Error('stuck: nothing is left to happen, and something still waits');
      if (steps > 10_000) throw new Error('restless: the team never comes to rest');
      await this.advance();
    }
  }

  /** Advances until `promise` has settled, and gives its outcome. */
  async finish(promise) {
    let isSettled = false;
    void Promise.allSettled([promise]).then(() => (isSettled = true));
    await this.runUntil(() => isSettled);
    return promise;
  }
}
