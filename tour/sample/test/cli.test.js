import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

const tally = (...args) => execFileSync(process.execPath, ['src/cli.js', ...args], { encoding: 'utf8' });

test('prints a table', () => {
  assert.equal(tally('notes.txt'), '2\t7\t35\tnotes.txt\n');
});
