// A user's folder with a repository, Muster's storage and its worktrees, as one readable JSON file.
// Git cannot hold a `.git` folder, and both git and the journal name absolute paths, so it is stored as if at /home/user.
import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateSync, inflateSync } from 'node:zlib';

const NEUTRAL_HOME = '/home/user';
const LOOSE_OBJECT = /\/objects\/[0-9a-f]{2}\/[0-9a-f]{38}$/;

export const foldersIn = (home) => ({
  root: join(home, 'project'),
  storage: join(home, 'storage'),
  worktreeFolder: join(home, 'worktrees'),
});

/** Worktrees are in a folder that is named after the repository's path. */
const slotsOf = (home) => `worktrees/${createHash('sha256').update(foldersIn(home).root).digest('hex').slice(0, 8)}`;

const relocate = (text, from, to) => text.replaceAll(slotsOf(from), slotsOf(to)).replaceAll(from, to);

/** `value` as it would be if `home` were the neutral one. */
export const atNeutralHome = (value, home) => JSON.parse(relocate(JSON.stringify(value), home, NEUTRAL_HOME));

/** A segment's header says how many bytes of an earlier segment count, and other paths make that another number. */
function relocateHeader(path, text, from, to, textAt) {
  return text.replace(/^(.*"previous":\{"segment":(\d+),"length":)(\d+)/, (_, start, segment, length) => {
    const earlier = textAt(path.replace(/\d+(?=\.jsonl$)/, segment.padStart(6, '0')));
    const counted = Buffer.from(earlier).subarray(0, Number(length)).toString();
    const moved = relocate(relocateHeader(path, counted, from, to, textAt), from, to);
    return start + Buffer.byteLength(moved);
  });
}

/** A journal's lines get new checksums. `textAt` gives another file as it is at `from`. */
function relocateContent(path, text, from, to, textAt) {
  if (!path.endsWith('.jsonl')) return relocate(text, from, to);
  const moved = relocate(relocateHeader(path, text, from, to, textAt), from, to);
  const checksum = (body) => crc32(body).toString(16).padStart(8, '0');
  return moved.replace(/^\{"crc":"\w{8}",(.*)$/gm, (_, body) => `{"crc":"${checksum(body)}",${body}`);
}

function describeObject(bytes) {
  const [, type, content] = /^(\w+) \d+\0([^]*)/.exec(inflateSync(bytes).toString('latin1'));
  const entry = (_, name, id) => `${name} ${Buffer.from(id, 'latin1').toString('hex')}\n`;
  return { type, lines: (type === 'tree' ? content.replace(/([^\0]+)\0([^]{20})/g, entry) : content).split('\n') };
}

function encodeObject({ type, lines }) {
  const entry = (_, name, id) => `${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;
  const text = lines.join('\n');
  const content = type === 'tree' ? text.replace(/(.+) (\w{40})\n/g, entry) : text;
  return deflateSync(Buffer.from(`${type} ${content.length}\0${content}`, 'latin1'));
}

function describe(home, path) {
  const stats = lstatSync(join(home, path));
  if (stats.isDirectory()) return { type: 'folder' };
  const bytes = readFileSync(join(home, path));
  if (LOOSE_OBJECT.test(path)) return describeObject(bytes);
  const mode = (stats.mode & 0o777).toString(8);
  if (bytes.includes(0)) return { type: 'binary', mode, base64: bytes.toString('base64') };
  const textAt = (other) => readFileSync(join(home, other), 'utf8');
  return { type: 'text', mode, lines: relocateContent(path, textAt(path), home, NEUTRAL_HOME, textAt).split('\n') };
}

export function storeHome(home, file) {
  const paths = readdirSync(home, { recursive: true }).sort();
  const entries = paths
    .filter((path) => !paths.some((other) => other.startsWith(`${path}/`)))
    .map((path) => `${JSON.stringify(relocate(path, home, NEUTRAL_HOME))}: ${format(describe(home, path))}`);
  writeFileSync(file, `{\n${entries.join(',\n')}\n}\n`);
}

/** One line for each file, and one for each record of a journal. */
const format = (entry) => JSON.stringify(entry).replaceAll(',"{\\"crc', ',\n  "{\\"crc');

export function restoreHome(file, home) {
  const entries = JSON.parse(readFileSync(file, 'utf8'));
  const textAt = (path) => entries[path].lines.join('\n');
  for (const [path, entry] of Object.entries(entries)) {
    const place = join(home, relocate(path, NEUTRAL_HOME, home));
    mkdirSync(entry.type === 'folder' ? place : dirname(place), { recursive: true });
    if (entry.type === 'text') writeFileSync(place, relocateContent(path, textAt(path), NEUTRAL_HOME, home, textAt));
    else if (entry.type === 'binary') writeFileSync(place, entry.base64, 'base64');
    else if (entry.type !== 'folder') writeFileSync(place, encodeObject(entry));
    if (entry.mode) chmodSync(place, entry.mode);
  }
  return foldersIn(home);
}
