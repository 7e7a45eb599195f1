import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFiles } from '../../../src/workspace/listing';
import { numbered } from '../../support/numbered.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { startWorker } from './worker.mjs';

const filesNamed = (paths, content = 'word') => Object.fromEntries(paths.map((path) => [path, content]));
const linesUpTo = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('');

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
    kept.filter((path) => !path.endsWith('.gitignore')).map((path) => `${path}:1:word`),
  );
});

test('the .gitignore files above a folder count, unless they leave out that folder itself', async () => {
  const files = {
    '.gitignore': 'out/\n*.log\n',
    ...filesNamed(['out/app/a.js', 'out/app/a.log', 'src/a.js', 'src/a.log']),
  };
  const worker = await startWorker({ cwd: 'out/app', files });
  expect(await worker.use('list_files')).toBe('a.js\na.log');
  expect(await worker.use('list_files', { path: '../../src' })).toBe('../../src/a.js');
  expect(await worker.use('search_files', { pattern: 'word', path: '..', glob: '*.js' })).toBe('../app/a.js:1:word');
});

test('repositories inside the folder are looked into, and no setting of theirs or of the folder runs anything', async () => {
  const worker = await startWorker({ files: filesNamed(['a', 'inner/b', 'inner/deep/c']) });
  for (const cwd of [worker.root, worker.path('inner')]) {
    execFileSync('git', ['init', '-q'], { cwd });
    execFileSync('git', ['add', '--ignore-errors', cwd === worker.root ? 'a' : 'b'], { cwd });
    execFileSync('git', ['config', 'core.fsmonitor', `touch ${worker.path('ran')}`], { cwd });
  }
  expect(await worker.use('list_files')).toBe('a\ninner/b\ninner/deep/c');
  expect(await worker.use('list_files', { path: 'inner' })).toBe('inner/b\ninner/deep/c');
  expect(await worker.use('list_files', { path: 'inner/deep' })).toBe('inner/deep/c');
  expect(await worker.use('search_files', { pattern: 'word', glob: 'c' })).toBe('inner/deep/c:1:word');
  expect(existsSync(worker.path('ran'))).toBe(false);
});

test('without git, files are still listed and searched', async () => {
  const worker = await startWorker({ files: filesNamed(['a', 'src/b', 'node_modules/c']) });
  vi.stubEnv('PATH', scratchFolder());
  onTestFinished(vi.unstubAllEnvs);
  expect(await worker.use('list_files')).toBe('a\nsrc/b');
  expect(await worker.use('search_files', { pattern: 'word', path: 'src' })).toBe('src/b:1:word');
});

test('a search keeps indentation, takes a path, and shows the context of each match once', async () => {
  const worker = await startWorker({ files: { 'src/a': '1\n  hit\n\thit\n4\n5\n6\nhit\n', 'src/b': 'hit', c: 'hit' } });
  expect(await worker.use('search_files', { pattern: 'hit', path: 'src', context: 1 })).toBe(
    'src/a-1-1\nsrc/a:2:  hit\nsrc/a:3:\thit\nsrc/a-4-4\n--\nsrc/a-6-6\nsrc/a:7:hit\n--\nsrc/b:1:hit',
  );
  expect(await worker.use('search_files', { pattern: 'hit', path: 'c' })).toBe('c:1:hit');
  expect(await worker.use('search_files', { pattern: 'hit', path: 'none' })).toMatch(/^NOT_FOUND: There is no none/);
});

test('a pattern means what it does in JavaScript, however the file was saved', async () => {
  const files = {
    bom: '\ufeffnaïve\n',
    crlf: 'naïve\r\n',
    plain: 'naïve\n',
    wide: Buffer.from('\ufeffnaïve\n', 'utf16le'),
  };
  const decode = async (bytes) => new TextDecoder('utf-16le').decode(bytes);
  const worker = await startWorker({ files, editor: { decode } });
  const found = Object.keys(files).map((name) => `${name}:1:naïve`);
  for (const pattern of ['^naïve$', 'na.ve', '(?i)NAÏVE', 'na\\u00efve', 'a[^]v'])
    expect((await worker.use('search_files', { pattern })).split('\n'), pattern).toEqual(found);
  expect(await worker.use('search_files', { pattern: 've(?!\\s)', glob: 'plain' })).toBe('plain:1:naïve');
});

test('of a long line, a search shows the part that matches', async () => {
  const worker = await startWorker({ files: { f: `${'a'.repeat(1000)}hit${'b'.repeat(1000)}` } });
  expect(await worker.use('search_files', { pattern: 'hit' })).toMatch(/^f:1:…a{120}hitb{117}…$/);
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

test('a walk stops when it is cancelled', async () => {
  const root = scratchFolder({ a: '' });
  await expect(findFiles({ root, start: root, cwd: root, signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});

test('long listings and searches are cut, and the member can read and search the rest', async () => {
  const worker = await startWorker({ files: { ...filesNamed([...Array(500).keys()]), last: 'word\n'.repeat(3000) } });
  const keptIn = (output) => / in (\S+)\]$/.exec(output)[1];
  const listing = await worker.use('list_files');
  expect(listing).toMatch(/^(\d+\n){500}\[Only the first 500 of 501 /);
  expect(await worker.use('read_file', { path: keptIn(listing), offset: 501 })).toMatch(/^501\tlast\n/);
  expect(await worker.use('search_files', { pattern: 'las', path: keptIn(listing) })).toMatch(/\.txt:501:last$/);
  expect(await worker.use('write_file', { path: keptIn(listing), content: '' })).toMatch(/^NOT_ALLOWED/);

  const matches = await worker.use('search_files', { pattern: '(?i)WORD' });
  expect(matches).toMatch(/^(.*:word\n){200}\[Only the first 200 of over 2000 /);
  expect(readFileSync(keptIn(matches), 'utf8')).toMatch(/last:1500:word\n\[The search was stopped here/);
});

test('a pattern that is invalid or would run for hours is refused, but a file of many lines is searched', async () => {
  const worker = await startWorker({ files: { slow: `${'a'.repeat(60)}!`, tall: `${'\n'.repeat(1_000_000)}end` } });
  expect(await worker.use('search_files', { pattern: 'call(' })).toMatch(/^INVALID_ARGUMENT: .*backslash/);
  expect(await worker.use('search_files', { pattern: '^(a+)+$' })).toMatch(/^LIMIT: .*too slow on slow/);
  expect(await worker.use('search_files', { pattern: 'end' })).toBe('tall:1000001:end');
});

test('a long file is read in pages that say how to go on', async () => {
  const worker = await startWorker({ files: { long: linesUpTo(2500), wide: 'x'.repeat(60_000), empty: '' } });
  const read = (path, more) => worker.use('read_file', { path, ...more });
  expect(await read('long')).toBe(`${numbered(linesUpTo(2000))}\n[Lines 1 to 2000 of 2500. Go on with offset 2001.]`);
  expect(await read('long', { offset: 2500, limit: 5 })).toBe('2500\tline 2500\n[Lines 2500 to 2500 of 2500.]');
  expect(await read('long', { offset: 2501 })).toContain('only 2500 lines');
  expect(await read('wide')).toMatch(/^1\tx{50000}\n\[.*too long and was cut/);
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
  const worker = await startWorker({ files: { 'a.ts': '' }, editor: { problems: async () => [] } });
  expect(await worker.use('get_diagnostics', { path: 'a.ts' })).toContain('has not analysed a.ts');
});
