// Describes each invalid entry in the settings, in words for the user.
import { nearestName } from '../nearest-name';
import { isRecord } from './agreed-settings';
import type { BadEntry } from './valid-part';

export interface SettingProblem {
  /** The setting's name as written in the file, such as `muster.prices`. */
  name: string;
  /** Names the entry, says what is wrong with it, and says what is ignored as a result. */
  text: string;
  /**
   * Set to the setting's key if it is a budget or a permission. Teams are paused until it is fixed, because the user
   * may have meant a stricter limit.
   */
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

/** Finds the names that seem meant for Muster but are not in `known`: misspelt ones, and ones that lack `muster.`. */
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
