// The model that an editor test controls. It lives in the test's process, so it outlasts reloads and crashes.
import { EventEmitter, once } from 'node:events';
import { partsOf, readRequest } from '../script.mjs';

/** For a script to throw: `ChatRateLimited`, `ChatQuotaExceeded`, `NoPermissions`, `NotFound` or `Blocked`. */
export const providerError = (name, message = name) => Object.assign(new Error(message), { name });

export class ScriptedModel {
  /** Every request so far, as `readRequest` gives it. */
  requests;
  /** Why a real provider would have refused a request. Any entry fails the test. */
  invalid = [];
  #events = new EventEmitter().setMaxListeners(0);
  #holds;

  /** A script's second argument has `signal`, for the request's cancellation, and `stream(text)`. */
  constructor(script) {
    this.startOver(script);
  }

  /** Forgets the requests and holds so far. */
  startOver(script = () => 'Done.') {
    this.script = script;
    this.requests = [];
    this.#holds = [];
  }

  /** The first request, past or to come, that `matches`. */
  async request(matches) {
    while (!this.requests.some(matches)) await once(this.#events, 'request');
    return this.requests.find(matches);
  }

  /** Keeps back the replies to requests that `matches`, until `release()`. `reached` gives the first of them. */
  hold(matches = () => true) {
    const hold = { matches };
    const reached = new Promise((resolve) => (hold.reach = resolve));
    hold.released = new Promise((resolve) => (hold.release = resolve));
    this.#holds.push(hold);
    return { reached, release: hold.release };
  }

  async answer(request, report, signal) {
    const seen = this.#read(request);
    this.requests.push(seen);
    this.#events.emit('request');
    const cancelled = once(signal, 'abort').then(() => Promise.reject(providerError('Canceled')));
    const reply = await Promise.race([this.#reply(seen, report, signal), cancelled]);
    partsOf(reply).forEach(report);
  }

  #read(request) {
    try {
      return readRequest(request);
    } catch (error) {
      this.invalid.push(error.message);
      throw error;
    }
  }

  async #reply(seen, report, signal) {
    const holds = this.#holds.filter(({ matches }) => matches(seen));
    for (const { reach } of holds) reach(seen);
    await Promise.all(holds.map(({ released }) => released));
    signal.throwIfAborted();
    return this.script(seen, { signal, stream: (text) => report({ kind: 'text', text }) });
  }
}
