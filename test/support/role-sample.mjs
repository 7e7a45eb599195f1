// A workspace of role files as people write them, and what list_roles must give for it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { root } from '../../scripts/project.mjs';

export const SAMPLE = join(root, 'test/unit/roles/sample');

export function sampleFiles() {
  const folder = join(SAMPLE, 'workspace');
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

export function expectSample({ roles, templates, problems }) {
  const expected = JSON.parse(readFileSync(join(SAMPLE, 'expected.json'), 'utf8'));
  const byFile = (all) => all.toSorted((a, b) => a.file.localeCompare(b.file));
  expect(problems).toStrictEqual(expected.problems);
  expect(byFile(roles)).toStrictEqual(byFile(expected.roles));
  expect(templates).toStrictEqual(expected.templates);
}
