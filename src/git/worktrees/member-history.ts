// What a member has done with commits, branches and the stash. Its refs are read as plain files, because git would obey
// the member's settings.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { relativePath } from '../../workspace/paths';
import { ignoreMissing } from '../../workspace/workspace';
import type { Git } from '../git';
import type { Repository } from '../repository';

/** Work that is in none of the worktree's files. */
export interface SetAside {
  /** Absent for an entry of the stash. */
  branch?: string;
  commit: string;
}

const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const BRANCHES = 'refs/heads/';

/** Returns an empty text for anything but a plain file. Reading a named pipe or a link to a device might never end. */
async function textOf(file: string): Promise<string> {
  const isFile = (await stat(file).catch(() => undefined))?.isFile();
  return ((isFile ? await readFile(file, 'utf8').catch(ignoreMissing) : undefined) ?? '').trim();
}

const packedRefs = (text: string): Map<string, string> =>
  new Map([...text.matchAll(/^([0-9a-f]+) (.+)$/gm)].map(([, id = '', name = '']) => [name, id]));

async function readRef(gitFolder: string, name: string): Promise<string | undefined> {
  const id =
    (await textOf(join(gitFolder, name))) || packedRefs(await textOf(join(gitFolder, 'packed-refs'))).get(name);
  return id !== undefined && OBJECT_ID.test(id) ? id : undefined;
}

export async function readHead(gitFolder: string): Promise<string | undefined> {
  const branch = /^ref: (.+)/.exec(await textOf(join(gitFolder, 'HEAD')))?.[1];
  return readRef(gitFolder, branch ?? 'HEAD');
}

/** Use this only for commands that write no objects. Git would skip writing an object that the other repository has. */
export const withObjectsOf = (git: Git, gitFolder: string): Git =>
  git.withEnv({ GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(gitFolder, 'objects')) });

export class MemberHistory {
  private readonly git: Git;

  constructor(
    private readonly origin: Repository,
    private readonly gitFolder: string,
  ) {
    this.git = withObjectsOf(origin.git, gitFolder);
  }

  /**
   * The commit that the member's own changes are based on. That is `given`, unless the member has checked out or reset
   * to a commit that does not contain `given`. What is missing from that commit then does not count as the member's
   * change.
   */
  async footing(given: string): Promise<string> {
    const head = await readHead(this.gitFolder);
    if (head === undefined || head === given) return given;
    for (const commit of await this.withAmendments(given)) {
      const { code } = await this.git.run(['merge-base', '--is-ancestor', commit, head], { expect: [1, 128] });
      if (code !== 1) return given;
    }
    const own = await this.git.line(['rev-list', '--first-parent', '--parents', head, '--not', '--all']);
    return own ? (own.split('\n').at(-1)?.split(' ')[1] ?? given) : head;
  }

  /** The member's stash, and its branches with commits that are neither checked out nor in the user's repository. */
  async setAside(borrowedRefs: string): Promise<SetAside[]> {
    const { gitFolder } = this;
    const head = await readHead(gitFolder);
    const isKnown = new Set([head, ...packedRefs(borrowedRefs).values()]);
    const log = await textOf(join(gitFolder, 'logs/refs/stash'));
    const stash = [...log.matchAll(/^[0-9a-f]+ ([0-9a-f]+) /gm)].map(([, commit = '']): SetAside => ({ commit }));
    const found: SetAside[] = [];
    for (const one of [...stash, ...(await this.branches())]) {
      if (isKnown.has(one.commit) || !OBJECT_ID.test(one.commit)) continue;
      const args = ['rev-list', '-1', one.commit, '--not', '--all', ...(head === undefined ? [] : [head])];
      if (await this.git.line(args, { expect: [128] })) found.push(one);
      isKnown.add(one.commit);
    }
    return found;
  }

  /** Copies a commit of the member's into the user's repository, with all that it needs and `footing` lacks. */
  async fetch(commit: string, footing: string): Promise<void> {
    const input = `${commit}\n^${footing}\n`;
    const { output: pack } = await this.git.run(['pack-objects', '--revs', '--quiet', '--stdout'], { input });
    // A member can store any content under any id, so this computes each id again.
    await this.origin.git.run(['index-pack', '--stdin'], { input: pack });
  }

  /** `git commit --amend` replaces a commit by one that still holds its changes. */
  private async withAmendments(commit: string): Promise<string[]> {
    const log = await textOf(join(this.gitFolder, 'logs/HEAD'));
    const commits = [commit];
    for (const [, old = '', amended = ''] of log.matchAll(/^([0-9a-f]+) ([0-9a-f]+) [^\t\n]*\tcommit \(amend\)/gm))
      if (commits.includes(old)) commits.push(amended);
    return commits;
  }

  private async branches(): Promise<SetAside[]> {
    const { gitFolder } = this;
    const refs = packedRefs(await textOf(join(gitFolder, 'packed-refs')));
    const loose = await readdir(join(gitFolder, BRANCHES), { recursive: true, withFileTypes: true }).catch(
      ignoreMissing,
    );
    for (const entry of loose?.filter((one) => one.isFile()) ?? []) {
      const file = join(entry.parentPath, entry.name);
      refs.set(relativePath(gitFolder, file), await textOf(file));
    }
    return [...refs]
      .filter(([name]) => name.startsWith(BRANCHES))
      .map(([name, commit]) => ({ branch: name.slice(BRANCHES.length), commit }));
  }
}
