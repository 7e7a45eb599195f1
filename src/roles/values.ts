// Reads a header field's value as YAML if it is valid YAML, and otherwise leniently as text.
import * as z from 'zod';
import type { Field } from './header';
import { Unreadable } from './unreadable';

export type Yaml = typeof import('./yaml.lazy');

/** Every scalar is text, so `1.10` stays as it is. Returns `undefined` for what is not YAML. */
function strictly(yaml: Yaml, { value }: Field): unknown {
  const document = yaml.parseDocument(`value: ${value.replace(/^[^\S\n]+/, '')}`, {
    schema: 'failsafe',
    prettyErrors: false,
    logLevel: 'error',
  });
  if (document.errors.length > 0 || /^\s*\*/.test(value)) return undefined;
  const found = document.get('value', true);
  return yaml.isNode(found) ? found.toJSON() : undefined;
}

const unquoted = (text: string): string => text.trim().replace(/^["'“‘]([^]*)["'”’]$/, '$1');

export function textOf(yaml: Yaml, field: Field): string {
  const value = strictly(yaml, field);
  return (typeof value === 'string' ? value : unquoted(field.value)).trim();
}

/** In unquoted prose, `issue #12` does not start a comment, and an unindented line does not start a field. */
export const proseOf = (yaml: Yaml, field: Field): string =>
  /^\s*[^\s"'|>]/.test(field.value) && /\s#\S|\n\S/.test(field.value) ? unquoted(field.value) : textOf(yaml, field);

const texts = z.union([z.string().transform((text) => [text]), z.array(z.string())]);

/** The items of a list, or of a text with commas. Returns `undefined` for a field that was left empty. */
export function listOf(yaml: Yaml, field: Field): string[] | undefined {
  const { key, line } = field;
  const value = strictly(yaml, field);
  if (value === '' || value === 'null' || value === '~') return undefined;
  const written = field.value.replace(/(^|\s)#.*/g, '').trim();
  if (value === undefined && written.startsWith('[') !== written.endsWith(']'))
    throw new Unreadable(`the brackets of ${key} do not match`, line);
  const items = texts.safeParse(value ?? written.replace(/^\[|\]$/g, '').split(/^[^\S\n]*-\s|\n/m));
  if (!items.success) throw new Unreadable(`${key} must be a list of names`, line);
  return items.data
    .flatMap((item) => item.match(/(\([^()]*\)|[^,;，、])+/g) ?? [])
    .map(unquoted)
    .filter(Boolean);
}
