// Removes the invalid entries from a setting's value, and keeps the rest.
import type * as z from 'zod';
import { isRecord } from './agreed-settings';

type Path = PropertyKey[];

export interface BadEntry {
  /** Where the fault is. It is empty for the value as a whole. */
  path: Path;
  /** The text that follows the entry's name, such as "must be a number". */
  cause: string;
  /** What was removed: the entry itself, or an enclosing entry that is invalid without it. */
  ignored: Path;
}

const KINDS: Partial<Record<string, string>> = {
  string: 'text in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in square brackets',
  object: 'an object in curly brackets',
  record: 'an object in curly brackets',
};

/** The text never quotes the value, which may be an API key. A schema's own message takes precedence. */
const causeOf: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type': {
      if (issue.input === undefined) return 'is missing';
      const isQuoted = typeof issue.input === 'string' && ['number', 'int', 'boolean'].includes(issue.expected);
      return `must be ${KINDS[issue.expected] ?? issue.expected}${isQuoted ? ', without quotes' : ''}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(', ')}`;
    case 'too_small':
      if (issue.origin === 'string') return 'cannot be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    case 'invalid_format':
      return issue.format === 'url' ? 'must be an address that begins with http:// or https://' : 'is not valid';
    case 'invalid_key':
      return `has a name that ${issue.issues[0]?.message ?? 'is not valid'}`;
    default:
      return 'is not valid';
  }
};

const startsWith = (path: Path, start: Path): boolean => start.every((key, index) => key === path[index]);

/**
 * Returns the longest start of `path` that can be removed from `value`. A list inside an entry is only removed as a
 * whole.
 */
function removable(value: unknown, [key, ...rest]: Path, isTop = true): Path {
  if (typeof key === 'number' && isTop) return [key];
  if (typeof key !== 'string' || !isRecord(value) || !Object.hasOwn(value, key)) return [];
  return [key, ...removable(value[key], rest, false)];
}

function without(value: unknown, paths: Path[]): unknown {
  if (paths.length === 0) return value;
  if (paths.some((path) => path.length === 0)) return undefined;
  if (Array.isArray(value)) return value.filter((_, index) => !paths.some(([first]) => first === index));
  const entries = Object.entries(isRecord(value) ? value : {}).map(([key, inner]) => {
    const below = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    return [key, without(inner, below)] as const;
  });
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}

const ignoredFor = (entries: BadEntry[]): Path[] => entries.map(({ ignored }) => ignored);

function badEntriesIn(shape: z.ZodType, value: unknown): BadEntry[] {
  const issues = shape.safeParse(value, { error: causeOf }).error?.issues ?? [];
  return issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], cause: 'is not a field that Muster knows' }))
        : [{ path: issue.path, cause: issue.message }],
    )
    .map((fault) => ({ ...fault, ignored: removable(value, fault.path) }));
}

/**
 * The returned `value` is not transformed, and is undefined if none of it can be used. For an object, `isEnough` says
 * whether an entry that has lost a field can still be used.
 */
export function validPart(
  shape: z.ZodType,
  written: unknown,
  isEnough: (entry: unknown) => boolean = () => true,
): { value: unknown; badEntries: BadEntry[] } {
  const badEntries: BadEntry[] = [];
  let value = written;
  for (let found; value !== undefined && (found = badEntriesIn(shape, value)).length > 0;) {
    const earlier = [...badEntries];
    for (const entry of found) {
      // An entry that has lost a required field is removed too, and that field's fault is reported as the cause.
      const causes = earlier.filter(({ ignored }) => startsWith(ignored, entry.ignored));
      for (const cause of causes) cause.ignored = entry.ignored;
      if (causes.length === 0) badEntries.push(entry);
    }
    value = without(value, ignoredFor(found));
  }
  if (!isRecord(value)) return { value, badEntries };
  for (const entry of badEntries) {
    const [key, field] = entry.ignored;
    if (typeof key === 'string' && field !== undefined && !isEnough(value[key])) entry.ignored = [key];
  }
  return { value: without(value, ignoredFor(badEntries)), badEntries };
}
