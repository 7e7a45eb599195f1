// The command rewrites phrases in the editor's messages, and would silently stop doing so if a message were reworded.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { TERMS } from '../../src/cli/terms';

const COMMENT_LINE = /^\s*(\/\/|\/?\*).*$/gm;

test('every phrase that the command replaces is still part of a message', () => {
  const source = readdirSync(join(root, 'src'), { recursive: true })
    .filter((path) => path.endsWith('.ts') && path !== join('cli', 'terms.ts'))
    .map((path) => readFileSync(join(root, 'src', path), 'utf8').replace(COMMENT_LINE, ''))
    .join('\n');
  expect(TERMS.map(([phrase]) => phrase).filter((phrase) => !source.includes(phrase))).toEqual([]);
});
