// Prepares a write beside a work tree. Every step that needs disk space or git happens here, before any file changes.
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ExpectedError } from '../../expected-error';
import type { Patch } from '../../team/merging/events';
import type { Git } from '../git';
import {
  forEachConcurrently,
  forEachYielding,
  locate,
  makeParents,
  parentsOf,
  rawPathsOf,
  readable,
  stampOf,
  statOf,
  type RawPath,
} from '../raw-paths';
import {
  changedEntries,
  checkOut,
  indexOf,
  isAttributesFile,
  isExecutable,
  isRegular,
  isSubmodule,
  sidesOf,
  type EntryChange,
  type TreeEntry,
} from '../tree-entries';
import { filesAt, filesInTheWay, type Files } from './displaced-files';
import { convertLineEnds, lineEndOf, type LineEnd } from './line-ends';
import { accessOf, copy, haveSameBytes, keepOriginal, seal, syncFolderAt, type Access } from './staged-files';
import { keptFile, newFiles, oldFiles, readManifest, saveManifest, type Entry, type Manifest } from './write-manifest';

/** `from` is the tree that the files hold now, and `to` the one that they shall hold. Only their differences count. */
export interface Write extends Patch {
  /** A folder on the work tree's device, used for this write alone. Whatever it holds is removed first. */
  folder: string;
  /**
   * Moves files that are in the way to `folder`, like the files that are replaced. Without this, the write is refused.
   */
  displace?: boolean;
  /**
   * The folder of a write that this one undoes. Files that have not changed since then get their original bytes and
   * modes back.
   */
  undoes?: string;
}

export interface Staged {
  /** Every file that will be written or removed. */
  paths: string[];
  /** How many files change. One that is renamed counts once. */
  count: number;
  /** Some files of `from` are not there, as in a sparse checkout. That is no obstacle. */
  hasMissing: boolean;
}

type Outcome = Staged | { inTheWay: string[] } | { edited: string[] };

/** The write's folder is kept only if the write has been staged. */
export async function stage(git: Git, write: Write): Promise<Outcome> {
  const { folder } = write;
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove();
  let outcome: Outcome | undefined;
  try {
    await mkdir(dirname(folder), { recursive: true });
    await mkdir(folder, { mode: 0o700 });
    for (const inner of [newFiles(folder), oldFiles(folder), join(folder, SCRATCH)]) await mkdir(inner);
    outcome = await new Staging(git, write, await changedEntries(git, write, { renames: true })).run();
    return outcome;
  } finally {
    if (!outcome || !('paths' in outcome)) await remove();
  }
}

const SCRATCH = 'scratch';

const blobOf = ({ mode, id }: TreeEntry): string => `${mode} ${id}`;
const pathsOf = (entries: TreeEntry[]): RawPath[] => entries.map(({ path }) => path);
const filesOf = (entries: TreeEntry[]): TreeEntry[] => entries.filter((entry) => !isSubmodule(entry));

class Staging {
  private readonly root: string;
  private readonly scratch: string;
  private readonly outgoing: TreeEntry[];
  private readonly incoming: TreeEntry[];
  /** The files that the write removes or replaces, as they were when it first looked. */
  private displaced: Files = new Map();
  /** The incoming files that are copies of originals. */
  private readonly restored = new Map<RawPath, Access>();

  constructor(
    private readonly git: Git,
    private readonly write: Write,
    private readonly changes: EntryChange[],
  ) {
    this.root = git.folder;
    this.scratch = join(write.folder, SCRATCH);
    this.outgoing = filesOf(sidesOf(changes, 'before'));
    this.incoming = filesOf(sidesOf(changes, 'after'));
  }

  async run(): Promise<Outcome> {
    const { folder, displace, undoes } = this.write;
    const outgoing = await filesAt(this.root, pathsOf(this.outgoing));
    const inTheWay = await filesInTheWay(this.root, pathsOf(this.incoming), outgoing);
    if (inTheWay.size > 0 && !displace) return { inTheWay: [...inTheWay.keys()].map(readable) };
    this.displaced = new Map([...outgoing, ...inTheWay]);

    const undone = undoes === undefined ? undefined : await readManifest(undoes);
    if (undoes !== undefined && undone) await this.restoreOriginals(undoes, undone);
    await this.checkOutIncoming();
    const edited = await this.compareWithOutgoing();
    if (edited.length > 0) return { edited };
    await this.sealIncoming();
    const entries = await this.keepOriginals();
    await rm(this.scratch, { recursive: true });
    const submodules = (side: keyof EntryChange): RawPath[] => pathsOf(sidesOf(this.changes, side).filter(isSubmodule));
    const [before, after] = [submodules('before'), submodules('after')];
    await syncFolderAt(folder, 'old');
    await saveManifest(folder, {
      entries,
      submodules: { added: after, removed: before.filter((path) => !after.includes(path)) },
      folderModes: [...(undone?.folderModes ?? []), ...this.folderModes()],
    });
    await syncFolderAt(dirname(folder), '.');
    return {
      paths: entries.map(({ path }) => readable(path)),
      count: this.changes.length,
      hasMissing: this.outgoing.some(({ path }) => !this.displaced.has(path)),
    };
  }

  /**
   * The originals are copied so that each gets a new modification time, which tells build tools that it has changed.
   */
  private async restoreOriginals(earlier: string, undone: Manifest): Promise<void> {
    const entries = new Map(undone.entries.map((entry) => [entry.path, entry]));
    await forEachConcurrently(this.incoming, async (wanted) => {
      const { path } = wanted;
      const { kept, after } = entries.get(path) ?? {};
      if (kept?.blob !== blobOf(wanted) || after !== stampOf(this.displaced.get(path))) return;
      const stats = statOf(keptFile(earlier, kept.name));
      if (!stats || stampOf(stats) !== kept.stamp) return;
      makeParents(newFiles(this.write.folder), path);
      await copy(keptFile(earlier, kept.name), this.staged(path));
      this.restored.set(path, accessOf(stats));
    });
  }

  private async checkOutIncoming(): Promise<void> {
    const { git, write } = this;
    const [index, target] = [join(this.scratch, 'new-index'), newFiles(write.folder)];
    const paths = pathsOf(this.incoming).filter((path) => !this.restored.has(path));
    if (![...this.outgoing, ...this.incoming].some(isAttributesFile))
      return checkOut(await indexOf(git, index, this.incoming), paths, target);
    // Git prefers the work tree's attributes to those in the index, so it must not see the old ones.
    await git.withIndex(index).run(['read-tree', write.to]);
    await checkOut(git.withIndex(index).withEnv({ GIT_WORK_TREE: target }), paths, target);
  }

  /**
   * Returns the files that no longer hold `from`. It also gives each staged file the line ends of the file that it
   * replaces, unless the change itself converts them. Doubtful cases of both kinds are settled by comparing with a
   * fresh checkout of the old file.
   */
  private async compareWithOutgoing(): Promise<string[]> {
    const { root, scratch } = this;
    const present = this.outgoing.filter(({ path }) => this.displaced.has(path));
    if (present.length === 0) return [];
    const git = await indexOf(this.git, join(scratch, 'old-index'), present);
    const [{ output }, converted] = await Promise.all([git.run(['ls-files', '-z', '-m']), this.findConverted()]);
    const differing = rawPathsOf(output);
    const written = join(scratch, 'files');
    await checkOut(git, [...new Set([...differing, ...converted.map(({ oldPath }) => oldPath)])], written);

    const edited: string[] = [];
    for (const path of differing)
      if (!(await haveSameBytes(locate(root, path), locate(written, path)))) edited.push(readable(path));
    await forEachYielding(converted, ({ oldPath, path, end }) => {
      if ((lineEndOf(locate(written, oldPath)) ?? end) !== end) convertLineEnds(this.staged(path), end);
    });
    return edited;
  }

  private async findConverted(): Promise<{ oldPath: RawPath; path: RawPath; end: LineEnd }[]> {
    const converted: { oldPath: RawPath; path: RawPath; end: LineEnd }[] = [];
    await forEachYielding(this.changes, ({ before, after }) => {
      if (!before || !after || !this.displaced.has(before.path) || this.restored.has(after.path)) return;
      const end = lineEndOf(locate(this.root, before.path));
      if (end && (lineEndOf(this.staged(after.path)) ?? end) !== end)
        converted.push({ oldPath: before.path, path: after.path, end });
    });
    return converted;
  }

  private sealIncoming(): Promise<void> {
    return forEachConcurrently(this.changes, async ({ before, after }) => {
      if (!after || isSubmodule(after)) return;
      const old = before && isRegular(before) ? this.displaced.get(before.path) : undefined;
      const inherited = old?.isFile() && accessOf(old, before?.mode === after.mode ? undefined : isExecutable(after));
      await seal(this.staged(after.path), this.restored.get(after.path) ?? (inherited || undefined));
    });
  }

  private async keepOriginals(): Promise<Entry[]> {
    const blobs = new Map(this.outgoing.map((entry) => [entry.path, blobOf(entry)]));
    const entries = new Map<RawPath, Entry>();
    await forEachYielding(this.displaced, async ([path, stats]) => {
      // The originals are numbered, because a file and a folder may have the same name, and because the length of a
      // path is limited.
      const name = String(entries.size);
      const target = keptFile(this.write.folder, name);
      await keepOriginal(locate(this.root, path), stats, target);
      const kept = { name, stamp: requireStamp(target, path), blob: blobs.get(path) };
      entries.set(path, { path, before: stampOf(stats), kept });
    });
    await forEachYielding(pathsOf(this.incoming), (path) =>
      entries.set(path, { path, ...entries.get(path), after: requireStamp(this.staged(path), path) }),
    );
    return [...entries.values()];
  }

  private folderModes(): Manifest['folderModes'] {
    return [...new Set([...this.displaced.keys()].flatMap(parentsOf))].flatMap((path): Manifest['folderModes'] => {
      const stats = statOf(locate(this.root, path));
      return stats ? [[path, accessOf(stats).mode]] : [];
    });
  }

  private staged(path: RawPath): Buffer {
    return locate(newFiles(this.write.folder), path);
  }
}

function requireStamp(file: Buffer, path: RawPath): string {
  const stamp = stampOf(statOf(file));
  if (stamp === undefined) throw new ExpectedError(`${readable(path)} could not be staged.`);
  return stamp;
}
