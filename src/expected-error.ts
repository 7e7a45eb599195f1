// Separates the errors that Muster expects from its bugs. Every layer may import this file, which imports nothing.

/** A failure outside Muster, with a message that names the cause. Throw a plain `Error` only for a bug. */
export class ExpectedError extends Error {
  /**
   * Each lazy bundle has its own copy of every class that it imports, under a minified name. So each subclass declares
   * its name, which ESLint enforces, and `instanceof` compares those names.
   */
  static readonly className: string = 'ExpectedError';

  static override [Symbol.hasInstance](value: unknown): boolean {
    if (!(value instanceof Error)) return false;
    if (!Object.hasOwn(this, 'className')) return super[Symbol.hasInstance](value);
    for (let kind: object | null = value.constructor; kind; kind = Reflect.getPrototypeOf(kind))
      if ('className' in kind && kind.className === this.className) return true;
    return false;
  }

  /** Without a property of its own, this class would have the same type as any other `Error`. */
  readonly isExpected = true;
}

/**
 * The system and the editor give their errors a code, such as `ENOSPC`. Node's own `ERR_` codes mean a wrong call,
 * which is a bug.
 */
const isFromSystem = (error: object): boolean =>
  'code' in error && typeof error.code === 'string' && (!error.code.startsWith('ERR_') || 'syscall' in error);

const isAbort = (error: object): boolean =>
  'name' in error && (error.name === 'AbortError' || error.name === 'TimeoutError');

/** Every error that Muster does not expect is a bug. */
export function isBug(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return true;
  return !(error instanceof ExpectedError || isFromSystem(error) || isAbort(error));
}
