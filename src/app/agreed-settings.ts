// Decides which value of a setting applies. The repository's value applies only if it allows no more than the user's
// own, or if the user has agreed to it.
import { needsAgreement } from '../permissions/repository-settings';
import type { Consents } from './memory';

/** A setting as it was written, and not yet validated. `undefined` means that it is not set there. */
export interface WrittenValues {
  user?: unknown;
  repository?: unknown;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** As in the editor, objects are merged and any other value replaces the one below it, unless `joinsLists` is set. */
export function merged(below: unknown, above: unknown, { joinsLists = false } = {}): unknown {
  if (joinsLists && Array.isArray(below) && Array.isArray(above)) return [below, above].flat();
  if (!isRecord(below) || !isRecord(above)) return above;
  const entries = Object.entries(above).map(
    ([key, value]) => [key, merged(below[key], value, { joinsLists })] as const,
  );
  return { ...below, ...Object.fromEntries(entries) };
}

/** `value` is undefined where the default applies. */
export function agreedValue(
  key: string,
  { user, repository }: WrittenValues,
  defaultValue: unknown,
  lastAnswer: Consents['settings'][string] | undefined,
): { value: unknown; needsAnswer: boolean } {
  if (repository === undefined) return { value: user, needsAnswer: false };
  const answer = lastAnswer?.value === JSON.stringify(repository) ? lastAnswer : undefined;
  if (answer?.isUsed || !needsAgreement(key, repository, user === undefined ? defaultValue : user))
    return { value: merged(user, repository, { joinsLists: key === 'sandbox' }), needsAnswer: false };
  return { value: user, needsAnswer: !answer };
}
