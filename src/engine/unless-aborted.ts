/** Settles as `work` does, or rejects as soon as `signal` aborts. Foreign code may ignore a signal and never end. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(new Error('The turn was cancelled.'));
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
