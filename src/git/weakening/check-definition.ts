// The parts of a project's files that decide what its check runs.
import { posix } from 'node:path';
import * as z from 'zod';

const RUNNER_SETTINGS =
  /^((jest|vitest|playwright|cypress|karma|ava)\.(config|conf|workspace)\..+|\.mocharc\..+|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|nextest\.toml|\.rspec|phpunit\.xml(\.dist)?)$/;
const MAKEFILE = /^(GNUm|[Mm])akefile$|^[Jj]ustfile$/;

/** Files that also hold other settings, each with a pattern for the part that is about tests. */
const SHARED_SETTINGS: [name: RegExp, part: RegExp][] = [
  [/^(pyproject\.toml|setup\.cfg)$/, /^\[tool[.:](pytest|tox)\b.*(\r?\n(?!\[).*)*/gm],
  [/^Cargo\.toml$/, /^(test|doctest|autotests|harness) *= *false|^default-members *=[^\]]*/gm],
  [
    /^conftest\.py$/,
    /^(collect_ignore|def pytest_(ignore_collect|collection_modify|sessionfinish|runtest_)).*(\r?\n(?![^\s\]]).*)*/gm,
  ],
  [/^vite\.config\./, /^([ \t]*)test:.*(\r?\n\1[ \t].*)*/gm],
];

const INTERPRETER =
  /^((ba|z|da)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|pwsh|npx|uv|poetry|run|exec|env|source|\.)$/;

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string()).catch({}) });

function manifestOf(text: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(text.trim()));
  } catch {
    return { scripts: {} };
  }
}

const wordsOf = (command: string): string[] => command.match(/[^\s;&|()'"`${}@]+/g) ?? [];

/** The `definitions` that `names` refer to, directly or through other definitions. */
function reachable(definitions: Map<string, string>, names: string[]): [name: string, text: string][] {
  const seen = new Set(names);
  for (const name of seen) {
    if (!definitions.has(name)) continue;
    for (const next of [...wordsOf(definitions.get(name) ?? ''), `pre${name}`, `post${name}`]) seen.add(next);
  }
  return [...definitions].filter(([name]) => seen.has(name));
}

const scriptsRun = (text: string, check: string): [name: string, text: string][] =>
  reachable(new Map(Object.entries(manifestOf(text).scripts)), ['test', ...wordsOf(check)]);

function targetsRun(text: string, check: string): [name: string, text: string][] {
  const rules = new Map<string, string>();
  for (const [, name = '', rule = ''] of text.matchAll(/^(\w[\w./-]*) *([:?+]?=.*|:.*(?:\r?\n[ \t].*)*)/gm))
    rules.set(name, `${rules.get(name) ?? ''} ${rule.replace(/^[:?+=]+/, '')}`);
  const firstTarget = /\bmake *($|[;&|])/.test(check) ? /^(\w[\w./-]*) *:(?!=)/m.exec(text)?.slice(1) : undefined;
  return reachable(rules, ['test', ...wordsOf(check), ...(firstTarget ?? [])]);
}

export function mayDefineCheck(path: string): boolean {
  const name = posix.basename(path);
  return (
    name === 'package.json' ||
    [RUNNER_SETTINGS, MAKEFILE, ...SHARED_SETTINGS.map(([file]) => file)].some((file) => file.test(name))
  );
}

/** The scripts or targets of a file that the check may run. Adding a new one cannot weaken the check. */
export function commandsIn(path: string, text: string, check: string): Map<string, string> {
  const name = posix.basename(path);
  const commands =
    name === 'package.json' ? scriptsRun(text, check) : MAKEFILE.test(name) ? targetsRun(text, check) : [];
  return new Map(commands);
}

/** A test runner's settings in a file. Adding these can leave tests out. */
export function runnerSettingsIn(path: string, text: string): string {
  const name = posix.basename(path);
  if (name === 'package.json')
    return ['jest', 'mocha', 'ava'].map((key) => JSON.stringify(manifestOf(text)[key])).join('');
  const part = RUNNER_SETTINGS.test(name) ? /[^]+/g : SHARED_SETTINGS.find(([file]) => file.test(name))?.[1];
  return (part && text.match(part)?.join('').replace(/\s/g, '')) ?? '';
}

/** The programs that `command` starts, or hands to an interpreter. */
export const programsIn = (command: string): string[] =>
  command
    .split(/[;&|\n]/)
    .flatMap(
      (step) => wordsOf(step).find((word) => !INTERPRETER.test(posix.basename(word)) && !/^-|=/.test(word)) ?? [],
    )
    .map((word) => posix.normalize(word.replaceAll('\\', '/')));
