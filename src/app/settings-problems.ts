// What is wrong in the settings, entry by entry, in words for the user.
import { nearestName } from '../nearest-name';
import { isRecord } from './agreed-settings';
import type { BadEntry } from './valid-part';

export interface SettingProblem {
  /** As it stands in the file, such as `muster.prices`. */
  name: string;
  /** Names the entry and what is wrong with it, and what is ignored for it if anything is. */
  text: string;
  /** The key of the budget or permission that was meant. No team works until it is mended, since it may be a stricter one. */
  pauses?: string;
}

const limitIn = (name: string): string | undefined =>
  /^muster\.(budget\b.*|permissions|tools\.disabled)$/.exec(name)?.[1];

const nameOf = (setting: string, path: PropertyKey[]): string =>
  path.reduce<string>(
    (name, key) =>
      typeof key === 'string' && /^\w+$/.test(key) ? `${name}.${key}` : `${name}[${JSON.stringify(key)}]`,
    setting,
  );

export function badEntryProblem(key: string, { path, cause, ignored }: BadEntry): SettingProblem {
  const name = `muster.${key}`;
  const pauses = limitIn(name);
  const [item] = path;
  const entry = typeof item === 'number' ? `Item ${item + 1} of ${name}` : nameOf(name, path);
  const effect = `${ignored.length === path.length ? 'It' : nameOf(name, ignored)} is ignored.`;
  return { name, text: `${entry} ${cause}.${pauses ? '' : ` ${effect}`}`, pauses };
}

/** The names that look meant for Muster and are none of `known`: misspelt ones, and ones that lack `muster.`. */
function unknownNames(content: Record<string, unknown>, known: string[], section = ''): string[] {
  return Object.entries(content).flatMap(([key, value]) => {
    const name = section + key;
    if (known.includes(name) || value === undefined) return [];
    if (isRecord(value) && known.some((one) => one.startsWith(`${name}.`)))
      return unknownNames(value, known, `${name}.`);
    return /^\s*muster\b/i.test(name) || known.includes(`muster.${name}`) ? [name] : [];
  });
}

/** `content` is a whole settings file, and `keys` are the settings that there are, without `muster.`. */
export function unknownNameProblems(content: Record<string, unknown>, keys: string[]): SettingProblem[] {
  const known = keys.map((key) => `muster.${key}`);
  return unknownNames(content, known).map((name) => {
    const key = nearestName(name.replace(/^\s*muster\b/i, ''), keys);
    const meant = key && `muster.${key}`;
    const text = `"${name}" is not a Muster setting.${meant ? ` Write "${meant}".` : ''}`;
    return { name, text, pauses: limitIn(meant ?? name) };
  });
}
