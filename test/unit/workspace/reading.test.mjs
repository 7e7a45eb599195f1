import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFiles } from '../../../src/workspace/listing';
import { scratchFolder } from '../../support/rig.mjs';
import { startWorker } from './worker.mjs';

const filesNamed = (paths, content = 'word') => Object.fromEntries(paths.map((path) => [path, content]));
const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('');

test('listing and search leave out what git does', async () => {
  const worker = await startWorker({
    files: {
      '.gitignore': '\ufeff*.log\r\n!keep.log\r\n/top\r\nbuild/\r\nCase\r\n# note\r\n\\#hash\r\nout*/\r\n',
      'sub/.gitignore': '!debug.log\n!build/\n!out*/\nlocal\n',
      'latin/.gitignore': Buffer.from('# caf\xe9\nsecret\n', 'latin1'),
      'build/.gitignore': '!x\n',
      ...filesNamed(['a.log', 'keep.log', 'top', 'case', '#hash', 'local', 'build/x', 'latin/secret', 'latin/build']),
      ...filesNamed(['sub/top', 'sub/debug.log', 'sub/b.log', 'sub/local', 'sub/build/x', 'sub/build/y.log']),
      ...filesNamed(['sub/out[1]/deep/x', 'out[1]/x']),
    },
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'core.ignorecase=false', ...args], { cwd: worker.root, stdio: 'pipe' }).toString();
  git('init');
  const kept = git('ls-files', '--others', '--exclude-per-directory=.gitignore').trim().split('\n');

  expect(kept).toContain('sub/build/x');
  expect((await worker.use('list_files')).split('\n')).toEqual(kept);
  expect((await worker.use('search_files', { pattern: '^word' })).split('\n')).toEqual(
    kept.filter((path) => !path.endsWith('.gitignore')).map((path) => `${path}:1: word`),
  );
});

test("the .gitignore files above a member's folder count, except against that folder itself", async () => {
  const files = { '.gitignore': 'out/\n*.log\n', ...filesNamed(['out/app/a.js', 'out/app/a.log']) };
  expect(await (await startWorker({ cwd: 'out/app', files })).use('list_files')).toBe('a.js');
});

test('a glob fits as a model would expect', async () => {
  const worker = await startWorker({ files: filesNamed(['a.js', 'app/(auth)/[id].ts', 'src/a.js', 'src/x/b.ts']) });
  const expected = {
    '*.js': 'a.js src/a.js',
    './*.js': 'a.js',
    '/src/*.js': 'src/a.js',
    'src/': 'src/a.js src/x/b.ts',
    'src/**/*.{js,ts}': 'src/a.js src/x/b.ts',
    'src/**/*.(js|ts)': 'src/a.js src/x/b.ts',
    'app/(auth)/[id].ts': 'app/(auth)/[id].ts',
    '.': 'a.js app/(auth)/[id].ts src/a.js src/x/b.ts',
    './': 'a.js app/(auth)/[id].ts src/a.js src/x/b.ts',
  };
  for (const [glob, paths] of Object.entries(expected)) {
    expect((await worker.use('list_files', { glob })).replaceAll('\n', ' '), glob).toBe(paths);
  }
});

test('a walk stops when it is cancelled, even if nothing fits', async () => {
  const files = findFiles(scratchFolder({ a: '' }), { cwd: '', glob: 'none', signal: AbortSignal.abort() });
  await expect(files.next()).rejects.toThrow('aborted');
});

test('long listings and searches are cut, with a note', async () => {
  const worker = await startWorker({ files: filesNamed([...Array(501).keys()]) });
  expect(await worker.use('list_files')).toMatch(/^(\d+\n){500}\[Only the first 500 /);
  expect(await worker.use('search_files', { pattern: '(?i)WORD' })).toMatch(/^(.*: word\n){200}\[Only the first 200 /);
});

test('a pattern that is invalid or would run for hours is refused, but a file of many lines is searched', async () => {
  const worker = await startWorker({ files: { slow: `${'a'.repeat(60)}!`, tall: `${'\n'.repeat(1_000_000)}end` } });
  expect(await worker.use('search_files', { pattern: 'call(' })).toMatch(/^INVALID_ARGUMENT: .*backslash/);
  expect(await worker.use('search_files', { pattern: '^(a+)+$' })).toMatch(/^LIMIT: .*too slow on slow/);
  expect(await worker.use('search_files', { pattern: 'end' })).toBe('tall:1000001: end');
});

test('a long file is read in pages that say how to go on', async () => {
  const worker = await startWorker({ files: { long: numbered(2500), wide: 'x'.repeat(60_000), empty: '' } });
  const read = (path, more) => worker.use('read_file', { path, ...more });
  expect(await read('long')).toBe(`${numbered(2000)}\n[Lines 1 to 2000 of 2500. Go on with offset 2001.]`);
  expect(await read('long', { offset: 2500, limit: 5 })).toBe('line 2500\n\n[Lines 2500 to 2500 of 2500.]');
  expect(await read('long', { offset: 2501 })).toContain('only 2500 lines');
  expect(await read('wide')).toMatch(/^x{50000}\n\[.*too long and was cut/);
  expect(await read('empty')).toBe('[The file is empty.]');
});

test('what is not a text file of a sensible size is refused by read_file and passed over by search', async () => {
  const worker = await startWorker({
    files: { binary: Buffer.from('word\0\xff', 'latin1'), huge: 'word', 'dir/a': '' },
  });
  truncateSync(worker.path('huge'), 11 * 1024 * 1024);
  execFileSync('mkfifo', [worker.path('pipe')]);
  const causes = { binary: 'not a text', huge: 'over 10 MiB', dir: 'not a file', pipe: 'not a file', no: 'is no file' };

  for (const [path, cause] of Object.entries(causes)) expect(await worker.use('read_file', { path })).toContain(cause);
  expect(await worker.use('search_files', { pattern: 'word' })).toBe('No line matches.');
});

test('get_diagnostics does not call a file clean that the editor has not analysed', async () => {
  const worker = await startWorker({ files: { 'a.ts': '' } });
  expect(await worker.use('get_diagnostics', { path: 'a.ts' })).toContain('has not analysed a.ts');
});
