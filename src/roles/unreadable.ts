import { ExpectedError } from '../expected-error';

/** Why a role file or a template cannot be used. `line` counts from 1. */
export class Unreadable extends ExpectedError {
  static override readonly className = 'Unreadable';

  constructor(
    cause: string,
    readonly line = 1,
  ) {
    super(cause);
  }
}
