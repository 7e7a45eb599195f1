// Tells what Muster foresaw from its bugs. Every layer may import this file, which imports nothing.

/** A failure of the world around Muster, whose message names the cause. Throw a plain `Error` only for a bug. */
export class ExpectedError extends Error {
  /** Each lazy bundle has a copy of this class, so `instanceof` cannot be used to find it. */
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
  return !('isExpected' in error || isFromSystem(error) || isAbort(error));
}
