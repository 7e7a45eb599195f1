import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/rig.mjs';
import { startWorker } from './worker.mjs';

const callsOn = (path) => [
  ['read_file', { path }],
  ['write_file', { path, content: 'x' }],
  ['edit_file', { path, old_text: 'private', new_text: 'x' }],
  ['get_diagnostics', { path }],
];
const movesOf = (path) => [
  ['move_file', { path, to: 'taken' }],
  ['move_file', { path: 'a.txt', to: path }],
  ['delete_file', { path }],
];

test('no tool reaches outside the workspace, by path, link or dangling link', async () => {
  const parent = scratchFolder({ 'work/a.txt': 'a', 'work-other/file': 'private' });
  const outside = join(parent, 'work-other');
  const worker = await startWorker({ root: join(parent, 'work') });
  symlinkSync(outside, worker.path('folder'));
  symlinkSync(join(outside, 'file'), worker.path('file'));
  symlinkSync('../work-other/new', worker.path('dangling'));
  symlinkSync('dangling', worker.path('chained'));

  const paths = ['../work-other/file', '..\\work-other\\file', join(outside, 'file'), 'folder/file', 'dangling/deep/x'];
  const calls = [...paths.flatMap(movesOf), ...[...paths, 'file', 'dangling', 'chained'].flatMap(callsOn)];
  for (const [name, input] of calls) {
    expect(await worker.use(name, input), JSON.stringify(input)).toMatch(/^NOT_ALLOWED: .* workspace.*Use a relative/);
  }
  expect(await worker.use('search_files', { pattern: 'private' })).toBe('No line matches.');
  expect(await worker.use('list_files', { glob: '../**' })).toBe('No file fits.');
  expect(await worker.use('delete_file', { path: 'file' })).toBe('Done: delete file.');

  expect(readdirSync(outside)).toEqual(['file']);
  expect(readFileSync(join(outside, 'file'), 'utf8')).toBe('private');
});

test('a link within the workspace is edited through, and stays a link', async () => {
  const worker = await startWorker({ files: { 'real.txt': 'old' } });
  symlinkSync('real.txt', worker.path('link.txt'));
  await worker.use('edit_file', { path: 'link.txt', old_text: 'old', new_text: 'new' });
  expect([worker.read('real.txt'), worker.read('link.txt')]).toEqual(['new', 'new']);
});

test("paths, listings and commands start from the member's folder, and may go up within the workspace", async () => {
  const worker = await startWorker({ cwd: 'app', files: { 'app/in.txt': 'word in', 'top.txt': 'word top' } });
  expect(await worker.use('read_file', { path: 'in.txt' })).toBe('1\tword in');
  expect(await worker.use('read_file', { path: '../top.txt' })).toBe('1\tword top');
  expect(await worker.use('list_files')).toBe('in.txt');
  expect(await worker.use('search_files', { pattern: 'word' })).toBe('in.txt:1:word in');
  expect(await worker.use('run_command', { command: 'pwd' })).toBe(`${worker.path('app')}\n[exit code 0]`);
  await worker.use('write_file', { path: '..dots', content: 'x' });
  expect(worker.read('app/..dots')).toBe('x');
});

test('a path that cannot exist is refused with its cause', async () => {
  const worker = await startWorker({ files: { 'a.txt': 'a' } });
  symlinkSync('loop', worker.path('loop'));
  symlinkSync('missing/../hidden-loop', worker.path('hidden-loop'));
  const causes = { loop: 'circle', 'hidden-loop': 'circle', 'a\0b': 'null character', ['x'.repeat(300)]: 'too long' };

  for (const [path, cause] of Object.entries(causes)) {
    for (const [name, input] of callsOn(path)) expect(await worker.use(name, input)).toContain(cause);
  }
  expect(await worker.use('delete_file', { path: 'x'.repeat(300) })).toContain('too long');
  for (const path of ['a.txt/b', 'a.txt/b/c']) {
    expect(await worker.use('write_file', { path, content: '' })).toContain('is a file, not a folder');
  }
  expect(await worker.use('write_file', { path: 'x'.repeat(255), content: '' })).toMatch(/^Done/);
});
