// Tells what Muster foresaw from its bugs. Every layer may import this file, which imports nothing.

/** A failure of the world around Muster, whose message names the cause. Throw a plain `Error` only for a bug. */
export class ExpectedError extends Error {
  /**
   * Each lazy bundle has a copy of every class that it imports, under a minified name. So each subclass states its name,
   * as ESLint demands, and `instanceof` goes by that.
   */
  static readonly className: string = 'ExpectedError';

  static override [Symbol.hasInstance](value: unknown): boolean {
    if (!(value instanceof Error)) return false;
    if (!Object.hasOwn(this, 'className')) return super[Symbol.hasInstance](value);
    for (let kind: object | null = value.constructor; kind; kind = Reflect.getPrototypeOf(kind))
      if ('className' in kind && kind.className === this.className) return true;
    return false;
  }

  /** Without a member of its own, the compiler would take every `Error` for one of these. */
  readonly isExpected = true;
}

/** The system and the editor give their errors a code, such as `ENOSPC`. Node's `ERR_` codes tell of a wrong call. */
const isFromSystem = (error: object): boolean =>
  'code' in error && typeof error.code === 'string' && (!error.code.startsWith('ERR_') || 'syscall' in error);

const isAbort = (error: object): boolean =>
  'name' in error && (error.name === 'AbortError' || error.name === 'TimeoutError');

/** Whatever nobody foresaw is a bug. */
export function isBug(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return true;
  return !(error instanceof ExpectedError || isFromSystem(error) || isAbort(error));
}
