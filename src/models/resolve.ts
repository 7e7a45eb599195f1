// Finds the models that a loosely written name can mean.
import type { ModelInfo } from './port';

/** The words and numbers in a name: `GPT-4.1 mini` has gpt, 4, 1 and mini. */
const tokens = (text: string): string[] => text.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
const isNumber = (token: string): boolean => /^\d/.test(token);
const same = (a: string[], b: string[]): boolean => a.join(' ') === b.join(' ');

/** Release dates, as in `-2024-08-06`, `-20241022` or `-0613`, are not part of a version. */
const undated = (id: string): string => id.replace(/-(\d{4}-\d\d-\d\d|\d{8}|\d{4})(?=$|-)/, '');
const version = (name: string): string[] => tokens(undated(name).replace(/(?<!\d)\d+[bk]\b/gi, '')).filter(isNumber);

/** Some ids are opaque, and only the family or the name has the version. */
const versionOf = ({ id, family, name }: ModelInfo): string[] =>
  [id, family, name].map(version).find((numbers) => numbers.length > 0) ?? [];

function compareVersions(a: string[], b: string[]): number {
  for (let i = 0; i < Math.max(a.length, b.length); i++) {
    const difference = Number(a[i] ?? -1) - Number(b[i] ?? -1);
    if (difference !== 0) return difference;
  }
  return 0;
}

/**
 * True if `name` has every wanted word, and its version starts with the wanted version. So `4` does not match `3.4`.
 */
function fitsLoosely(wanted: string, name: string): boolean {
  const have = tokens(name);
  const numbers = version(wanted);
  return tokens(wanted).every((token) => have.includes(token)) && same(numbers, version(name).slice(0, numbers.length));
}

/** Lower is better: the exact id, then the same id, family or name in another spelling, then a loose fit. */
function closeness(wanted: string, { id, family, name }: ModelInfo): number | undefined {
  if (id.toLowerCase() === wanted.toLowerCase()) return 0;
  if (tokens(wanted).length === 0) return undefined;
  if ([id, family, name].some((own) => same(tokens(own), tokens(wanted)))) return 1;
  return [id, family, name].some((own) => fitsLoosely(wanted, own)) ? 2 : undefined;
}

/**
 * The models that `written` can mean, best first: by closeness, the newest version, `providerPriority`, the plainest id,
 * the latest release date.
 * `provider/name` and `provider:name` match only that provider's models. Ids may hold `/` and `:` themselves, so where
 * no such provider exists the whole text can still be an id, but only an exact one.
 */
export function matchModels(written: string, models: ModelInfo[], providerPriority: string[]): ModelInfo[] {
  const text = written.trim();
  const [, prefix, rest = text] = /^([^/:]+)[/:](.*)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  const provided = models.filter(({ provider }) => provider.toLowerCase() === prefix?.toLowerCase());
  const pool = prefix === undefined ? models : provided;
  const candidates =
    pool.length > 0
      ? pool.map((model) => ({ model, rank: closeness(rest, model) }))
      : models.map((model) => ({ model, rank: model.id.toLowerCase() === text.toLowerCase() ? 0 : undefined }));

  const priority = ({ provider }: ModelInfo): number => {
    const index = providerPriority.findIndex((name) => name.toLowerCase() === provider.toLowerCase());
    return index < 0 ? providerPriority.length : index;
  };
  return candidates
    .flatMap(({ model, rank }) => (rank === undefined ? [] : [{ model, rank }]))
    .sort(
      (a, b) =>
        a.rank - b.rank ||
        compareVersions(versionOf(b.model), versionOf(a.model)) ||
        priority(a.model) - priority(b.model) ||
        a.model.id.length - b.model.id.length ||
        b.model.id.localeCompare(a.model.id, 'en'),
    )
    .map(({ model }) => model);
}
