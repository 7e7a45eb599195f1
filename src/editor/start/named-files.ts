// Handles `#path` in a goal: suggests files while the user types, and finds the files that a goal names.
import { basename } from 'node:path';
import { findFiles } from '../../workspace/listing';

const SHOWN = 12;
const FRESH_MS = 10_000;
const LISTING_MS = 20_000;

/** A path with a space in it is written in quotes. */
const MENTION = /(?<![^\s(])#(?:"([^"\n]+)"|(\S+))/g;

/** Lower is better. */
function rankOf(path: string, query: string): number {
  const name = basename(path);
  if (name.startsWith(query)) return 0;
  return name.includes(query) ? 1 : 2;
}

export class NamedFiles {
  private listed?: { at: number; paths: Promise<string[]> };

  constructor(private readonly root: string) {}

  async fitting(typed: string): Promise<string[]> {
    const query = typed.toLowerCase();
    return (await this.paths())
      .filter((path) => path.toLowerCase().includes(query))
      .map((path) => ({ path, rank: rankOf(path.toLowerCase(), query) }))
      .sort((one, other) => one.rank - other.rank || one.path.length - other.path.length)
      .slice(0, SHOWN)
      .map(({ path }) => path);
  }

  /** Anything else after a `#`, such as an issue's number or a file that git ignores, is only text. */
  async namedIn(goal: string): Promise<string[]> {
    const written = [...goal.matchAll(MENTION)].map(([, quoted, bare = '']) => quoted ?? bare);
    if (written.length === 0) return [];
    const known = new Set(await this.paths());
    const named = written.flatMap(
      (word) => [word, word.replace(/(:\d+(-\d+)?)?[.,;:!?)]*$/, '')].find((path) => known.has(path)) ?? [],
    );
    return [...new Set(named)];
  }

  private paths(): Promise<string[]> {
    const { root } = this;
    if (!root) return Promise.resolve([]);
    if (!this.listed || Date.now() - this.listed.at > FRESH_MS) {
      const paths = findFiles({ root, start: root, cwd: root, signal: AbortSignal.timeout(LISTING_MS) });
      this.listed = { at: Date.now(), paths };
    }
    return this.listed.paths;
  }
}
