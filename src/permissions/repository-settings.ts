// Decides which of a repository's own settings need the user's agreement: those that widen what a team may do or spend,
// or that name programs or models. The values are not validated yet, so one counts as harmless only if it is clearly no
// wider than the user's.
import { isDeepStrictEqual } from 'node:util';
import { PERMISSIONS } from './judge';

type IsNoWider = (theirs: unknown, users: unknown) => boolean;

const never: IsNoWider = () => false;
const oneOf =
  (...strictestFirst: unknown[]): IsNoWider =>
  (theirs, users) =>
    strictestFirst.includes(theirs) && strictestFirst.indexOf(theirs) <= strictestFirst.indexOf(users);
const within: IsNoWider = (some, all) =>
  Array.isArray(some) && Array.isArray(all) && some.every((one) => typeof one === 'string' && all.includes(one));
const atMost: IsNoWider = (theirs, users) =>
  typeof theirs === 'number' && theirs > 0 && (users === null || (typeof users === 'number' && theirs <= users));

const GUARDED: Partial<Record<string, IsNoWider>> = {
  // `ask` and `edit` ask more often than `sandbox`, but they run the setup and the check with the user's rights.
  permissions: (theirs, users) => users !== 'sandbox' && oneOf(...PERMISSIONS)(theirs, users),
  sandbox: never,
  allowedCommands: within,
  memberTools: within,
  'tools.disabled': (theirs, users) => within(users, theirs),
  planApprover: oneOf('user', 'lead'),
  resume: oneOf('ask', 'always'),
  isolation: oneOf('worktree', 'auto', 'shared'),
  'budget.requests': atMost,
  'budget.tokens': atMost,
  'budget.cost': atMost,
  maxExchanges: atMost,
  prices: never,
  defaultModel: (theirs) => theirs === '',
  reviewModel: (theirs) => theirs === '',
  // A change in one direction spends more, and in the other direction checks less.
  review: never,
  fallbackModels: (theirs) => within(theirs, []),
  setup: never,
  check: never,
  finalCheck: never,
  copyFiles: never,
  hooks: never,
};

export const GUARDED_SETTINGS = Object.keys(GUARDED);

/** `key` is without `muster.`. `users` is the value that would apply if the repository set none. */
export const needsAgreement = (key: string, theirs: unknown, users: unknown): boolean =>
  !isDeepStrictEqual(theirs, users) && GUARDED[key]?.(theirs, users) === false;
