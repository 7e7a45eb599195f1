import { ExpectedError } from '../expected-error';

export const EXIT = {
  passed: 0,
  failed: 1,
  usage: 2,
  waiting: 3,
  unchecked: 4,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The arguments or the settings cannot be used. Its message names the cause and the remedy. */
export class UsageError extends ExpectedError {
  static override readonly className = 'UsageError';
}
