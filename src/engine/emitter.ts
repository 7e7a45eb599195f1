export interface Disposable {
  dispose(): void;
}

export class Emitter<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  /** An error from a listener goes to `onError`, never to the code that fired the event. */
  constructor(private readonly onError: (error: unknown) => void) {}

  readonly on = (listener: (value: T) => void): Disposable => {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  };

  fire(value: T): void {
    for (const listener of [...this.listeners]) {
      try {
        if (this.listeners.has(listener)) listener(value);
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
