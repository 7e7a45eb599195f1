/** Settles as `work` does, or rejects as soon as `signal` aborts. Foreign code may ignore a signal and never end. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(new Error('The turn was cancelled.'));
    // Node keeps a signal from `AbortSignal.any` for as long as it has a listener, and with it all that its reason holds.
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
