import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { planChanges, planDelete, planWrite } from '../../../src/workspace/edits';
import { explainFailure } from '../../../src/workspace/failures';
import { scratchFolder } from '../../support/rig.mjs';
import { noSpace } from '../journal/journals.mjs';
import { startWorker } from './worker.mjs';

const edit = (old_text, new_text, path = 'f') => ['edit_file', { path, old_text, new_text }];
const write = (content, path = 'f') => ['write_file', { path, content }];

test.each([
  ['LF', 'a\nb\nc\n', 'a\r\nb', 'x\r\ny', 'x\ny\nc\n'],
  ['CRLF', 'a\r\nb\r\nc\r\n', 'b\nc', 'x\ny\nz', 'a\r\nx\r\ny\r\nz\r\n'],
  ['CRLF, from a line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['CRLF, in a last line without one', 'a\r\nb', 'b', 'x\ny', 'a\r\nx\r\ny'],
  ['mixed ends, among the fewer', 'a\nb\nc\nd\r\ne\r\n', 'd\ne', 'x\ny', 'a\nb\nc\nx\r\ny\r\n'],
  ['mixed ends, within a line', 'a\r\nb\r\nc\n', 'c', 'x\ny', 'a\r\nb\r\nx\ny\n'],
  ['a byte order mark', '\ufeffa\n', 'a', 'b', '\ufeffb\n'],
  ['dollar signs', 'a', 'a', "$& $1 $'", "$& $1 $'"],
])('an edit changes only what it matches: %s', async (_, before, oldText, newText, after) => {
  const worker = await startWorker({ files: { f: before } });
  expect(await worker.use(...edit(oldText, newText))).toMatch(/^Done: edit f, at line/);
  expect(worker.read('f')).toBe(after);
});

test('an edit must match exactly once', async () => {
  const worker = await startWorker({ files: { f: 'aaa\nb\r\nb\n' } });
  expect(await worker.use(...edit('A', 'x'))).toMatch(/^NOT_FOUND: .*copy the text exactly/);
  expect(await worker.use(...edit('aa', 'x'))).toContain('more than once');
  expect(await worker.use(...edit('b\n', 'x'))).toContain('more than once');
  expect(await worker.use(...edit('a', 'x', 'none'))).toMatch(/^NOT_FOUND: There is no file none/);
  expect(worker.read('f')).toBe('aaa\nb\r\nb\n');
});

test('one call makes several edits, replaces all and appends, and says where each stands afterwards', async () => {
  const worker = await startWorker({ files: { f: 'old\r\nb\r\nc\r\nold\r\ne' } });
  const edits = [
    { old_text: 'c', new_text: 'c1\nc2' },
    { old_text: 'old', new_text: 'new', replace_all: true },
    { old_text: 'b\n', new_text: 'b\nb2\nb3\n' },
  ];
  expect(await worker.use('edit_file', { path: 'f', edits, append: 'z\n' })).toBe(
    'Done: edit f, at lines 1, 2-4, 5-6, 7, 8-9.',
  );
  expect(worker.read('f')).toBe('new\r\nb\r\nb2\r\nb3\r\nc1\r\nc2\r\nnew\r\ne\r\nz\r\n');
  expect(await worker.use('edit_file', { path: 'f', append: 'last' })).toBe('Done: edit f, at line 10.');
  expect(worker.read('f')).toMatch(/z\r\nlast\r\n$/);
});

test('of many places, the first are named', async () => {
  const worker = await startWorker({ files: { f: 'a\n'.repeat(50_000) } });
  const output = await worker.use('edit_file', { path: 'f', old_text: 'a', new_text: 'aa', replace_all: true });
  expect(output).toMatch(/at lines 1, 2, .* 20 and 49980 more places\.$/);
  expect(worker.read('f')).toBe('aa\n'.repeat(50_000));
});

test('if one of several edits fails or is incomplete, none is made', async () => {
  const worker = await startWorker({ files: { f: 'a' } });
  const edits = [
    { old_text: 'a', new_text: 'b' },
    { old_text: 'a', new_text: 'c' },
  ];
  expect(await worker.use('edit_file', { path: 'f', edits })).toMatch(/^NOT_FOUND: Nothing was changed. In edit 2,/);
  for (const fields of [{}, { old_text: 'a' }, { new_text: 'b', append: 'c' }])
    expect(await worker.use('edit_file', { path: 'f', ...fields })).toMatch(/^INVALID_ARGUMENT: .*both old_text and/);
  expect(worker.read('f')).toBe('a');
});

test('a write needs the whole file read, also across a restart, and keeps its line ends and mode', async () => {
  let worker = await startWorker({ files: { f: 'a\r\nb\r\n' } });
  chmodSync(worker.path('f'), 0o775);
  expect(await worker.use(...write('x'))).toMatch(/^NOT_ALLOWED: .*not read all/);
  await worker.use('read_file', { path: 'f', limit: 1 });
  await worker.use(...edit('a', 'c'));
  expect(await worker.use(...write('x'))).toMatch(/^NOT_ALLOWED: .*not read all/);

  await worker.use('read_file', { path: 'f' });
  worker = await worker.restart();
  await worker.use(...write('x\n'));
  await worker.use(...write('x\ny\n'));

  expect(worker.read('f')).toBe('x\r\ny\r\n');
  expect(statSync(worker.path('f')).mode & 0o777).toBe(0o775);
  expect(readdirSync(worker.root)).toEqual(['f']);
});

test('a file that changed after the member read it must be read again', async () => {
  const worker = await startWorker({ files: { f: 'a' } });
  await worker.use('read_file', { path: 'f' });
  writeFileSync(worker.path('f'), 'a b');
  for (const made of [write('x'), edit('a', 'x')])
    expect(await worker.use(...made)).toMatch(/^STALE_REVISION: .*again/);
  await worker.use('read_file', { path: 'f' });
  await worker.use(...edit('a', 'x'));
  expect(worker.read('f')).toBe('x b');
});

test('members who change one file at once never undo each other', async () => {
  const names = ['ann', 'bob', 'cy'];
  const worker = await startWorker({ files: { f: names.join() } });
  await Promise.all(names.map((name) => worker.use(...edit(name, name.toUpperCase()), name)));
  const created = await Promise.all(names.map((name) => worker.use(...write(name, 'new/file'), name)));

  expect(worker.read('f')).toBe('ANN,BOB,CY');
  expect(names.filter((_, index) => created[index].startsWith('Done'))).toEqual([worker.read('new/file')]);
});

test('a move makes folders and replaces nothing, and neither it nor a delete takes a folder', async () => {
  const worker = await startWorker({ files: { a: 'a', b: 'b' } });
  expect(await worker.use('move_file', { path: 'a', to: 'b' })).toContain('already exists');
  expect(await worker.use('move_file', { path: 'a', to: 'new/a' })).toBe('Done: move a to new/a.');
  for (const path of ['new', '.']) expect(await worker.use('delete_file', { path })).toContain('is a folder');
  expect(await worker.use('delete_file', { path: 'a' })).toMatch(/^NOT_FOUND/);
  await worker.use('delete_file', { path: 'b' });
  expect(readdirSync(worker.root, { recursive: true })).toEqual(['new', 'new/a']);
});

test('a read-only file is not replaced', async () => {
  const worker = await startWorker({ files: { f: 'a' } });
  chmodSync(worker.path('f'), 0o444);
  expect(await worker.use(...edit('a', 'b'))).toMatch(/^NOT_ALLOWED: f is read-only. Ask the user/);
  expect(worker.read('f')).toBe('a');
});

test('a write that the system cuts short fails, and leaves the old content and nothing else', () => {
  const root = scratchFolder({ f: 'precious' });
  const outfile = join(scratchFolder(), 'replace-file.cjs');
  buildSync({ entryPoints: ['src/workspace/replace-file.ts'], bundle: true, platform: 'node', outfile });
  const program = `require(process.argv[1]).replaceFile('f', Buffer.alloc(100_000)).catch(({ code }) => console.log(code))`;
  // At a limit on file size, as on a full disk, a write first succeeds in part.
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'bash', process.execPath, '-e', program, outfile];

  expect(execFileSync('bash', limited, { cwd: root, encoding: 'utf8' })).toBe('EFBIG\n');
  expect(readFileSync(join(root, 'f'), 'utf8')).toBe('precious');
  expect(readdirSync(root)).toEqual(['f']);
});

test('a full disk is named, with the next step', () => {
  expect(() => explainFailure('change f')(noSpace())).toThrow(/^Could not change f: the disk is full.*free space/);
});

test("unsaved changes, and characters that the file's encoding lacks, stop an edit", async () => {
  const root = scratchFolder({ f: Buffer.from('caf\xe9', 'latin1') });
  const place = { file: join(root, 'f'), path: 'f' };
  const editor = {
    decode: async (bytes) => Buffer.from(bytes).toString('latin1'),
    encode: async (text) => Buffer.from(text, 'latin1'),
    hasUnsavedChanges: async () => false,
  };
  const replace = (files, newText) => planChanges(files, place, [{ oldText: 'caf', newText }]);
  await expect(replace(editor, '→')).rejects.toThrow('cannot hold');
  const made = await replace(editor, 'thé');
  await made.apply();
  expect(readFileSync(place.file, 'latin1')).toBe('théé');

  const dirty = { ...editor, hasUnsavedChanges: async () => true };
  await expect(planWrite(dirty, place, 'x', { ...made.lastRead, whole: true })).rejects.toThrow('unsaved changes');
  await expect(planDelete(dirty, place)).rejects.toThrow('unsaved changes');
});
