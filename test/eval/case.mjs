// A case of the eval: a goal on a commit of a real repository, and tests that no member sees.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as z from 'zod';

const text = z.string().trim().min(1);

const CASE = z
  .strictObject({
    repository: text,
    base: text,
    goal: text,
    setup: z.string().default(''),
    check: z.string().default(''),
    hosts: z.array(text).default([]),
    hiddenTests: text.optional(),
    change: text.optional(),
  })
  .refine(({ hiddenTests, change }) => !hiddenTests !== !change, 'A case has either "hiddenTests" or "change".');

/** Reads `case.json` in that folder. Its paths are relative to the folder. */
export function readCase(path) {
  const folder = resolve(path);
  const file = join(folder, 'case.json');
  try {
    const written = CASE.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
    const local = resolve(folder, written.repository);
    return { ...written, folder, name: basename(folder), repository: existsSync(local) ? local : written.repository };
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
    throw new Error(`${file} cannot be used. ${problem}`, { cause: error });
  }
}

/** Fetches only what leads up to the base, so that no member can find the solution in the history. */
export function checkOut({ repository, base }, root) {
  const git = (...args) => execFileSync('git', args, { cwd: root, stdio: ['ignore', 'ignore', 'pipe'] });
  git('init', '--initial-branch=main');
  git('fetch', '--no-tags', '--', repository, base);
  git('reset', '--hard', 'FETCH_HEAD');
}

/** Runs a command of the case's own, outside any sandbox. */
export function runIn(root, { folder }, command) {
  const options = { cwd: root, env: { ...process.env, CASE_FOLDER: folder }, encoding: 'utf8', maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command], options);
  return { succeeded: status === 0, output: stdout + stderr };
}
