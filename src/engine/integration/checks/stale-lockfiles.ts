// Finds lockfiles that no longer match a changed manifest. The check may still pass, but a frozen install would fail.
import { posix } from 'node:path';
import * as z from 'zod';
import { changesIn } from '../../../git/commits';
import type { Git } from '../../../git/git';
import type { Patch } from '../../../team/merging/events';

const NPM_LOCKFILES = ['npm-shrinkwrap.json', 'package-lock.json'];

const LOCKFILES_BY_MANIFEST = new Map([
  ['package.json', [...NPM_LOCKFILES, 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb', 'deno.lock']],
  ['pyproject.toml', ['uv.lock', 'poetry.lock', 'pdm.lock']],
  ['Pipfile', ['Pipfile.lock']],
  ['Cargo.toml', ['Cargo.lock']],
  ['go.mod', ['go.sum']],
  ['Gemfile', ['Gemfile.lock']],
  ['composer.json', ['composer.lock']],
  ['pubspec.yaml', ['pubspec.lock']],
  ['mix.exs', ['mix.lock']],
]);

/** The paths where a lockfile may be, nearest first: beside the manifest or, in a workspace, in a folder above it. */
function placesOf(names: string[], manifest: string): string[] {
  const folder = posix.dirname(manifest);
  return [...names.map((name) => posix.join(folder, name)), ...(folder === '.' ? [] : placesOf(names, folder))];
}

/** `rewritten` are the files that the setup or the check changed when they ran on the result of `patch`. */
export async function staleLockfiles(git: Git, patch: Patch, rewritten: string[]): Promise<string[]> {
  const stale = new Set<string>();
  for (const { path: manifest } of await changesIn(git, patch)) {
    const name = posix.basename(manifest);
    const lockfiles = LOCKFILES_BY_MANIFEST.get(name) ?? [];
    const lockfile =
      placesOf(lockfiles, manifest).find((path) => rewritten.includes(path)) ??
      (name === 'package.json' ? await staleNpmLockfile(git, patch, manifest) : undefined);
    if (lockfile !== undefined) stale.add(lockfile);
  }
  return [...stale];
}

const ranges = z.record(z.string(), z.string()).optional();
const npmPackage = z.object({ dependencies: ranges, devDependencies: ranges, optionalDependencies: ranges });
const npmLockfile = z.object({ packages: z.record(z.string(), z.unknown()) });

function dependenciesIn(json: unknown): string[] {
  const { dependencies, devDependencies, optionalDependencies } = npmPackage.safeParse(json).data ?? {};
  return Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies }).map((entry) =>
    entry.join('@'),
  );
}

/** Gives nothing for a file that is not there, or is not JSON. */
async function jsonIn(git: Git, commit: string, path: string): Promise<unknown> {
  const text = await git.line(['cat-file', 'blob', `${commit}:${path}`], { expect: [128] });
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** npm's lockfile repeats each package's dependencies, so it can be checked even if the setup installs nothing. */
async function staleNpmLockfile(git: Git, { from, to }: Patch, manifest: string): Promise<string | undefined> {
  const before = dependenciesIn(await jsonIn(git, from, manifest));
  const added = dependenciesIn(await jsonIn(git, to, manifest)).filter((one) => !before.includes(one));
  if (added.length === 0) return undefined;
  for (const path of placesOf(NPM_LOCKFILES, manifest)) {
    const { packages } = npmLockfile.safeParse(await jsonIn(git, to, path)).data ?? {};
    const entry = packages?.[posix.relative(posix.dirname(path), posix.dirname(manifest))];
    if (entry === undefined) continue;
    const locked = dependenciesIn(entry);
    return added.every((one) => locked.includes(one)) ? undefined : path;
  }
  return undefined;
}
