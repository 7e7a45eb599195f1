// Settings, as Codex takes them on its command line.

type Value = string | number | boolean | string[] | Table;

export interface Table {
  [key: string]: Value | undefined;
}

const pairs = (table: Table, keyOf: (key: string) => string): string[] =>
  Object.entries(table).flatMap(([key, value]) => (value === undefined ? [] : `${keyOf(key)}=${toml(value)}`));

/** JSON syntax is valid TOML, except for tables, DEL and lone surrogates. */
function toml(value: Value): string {
  if (typeof value === 'object' && !Array.isArray(value)) return `{${pairs(value, toml).join()}}`;
  return JSON.stringify(typeof value === 'string' ? value.toWellFormed() : value).replaceAll('\x7f', '\\u007f');
}

/** Codex splits each top-level key of `settings` at its dots, so a path can be a key only in a nested table. */
export const overrides = (settings: Table): string[] => pairs(settings, String).flatMap((pair) => ['-c', pair]);
