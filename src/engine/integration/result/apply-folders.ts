// Where a team's Apply stages its files, and keeps those that it displaced.
import { randomBytes } from 'node:crypto';
import { mkdir, readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Git } from '../../../git/git';
import { ignoreMissing } from '../../../workspace/workspace';

const PREFIX = 'apply-';

export const newWriteName = (): string => `${PREFIX}${randomBytes(6).toString('hex')}`;

export class ApplyFolders {
  private constructor(
    private readonly parent: string,
    private readonly isInWorkTree: boolean,
  ) {}

  /** A rename cannot cross devices, so the git folder is used only if it is on the same device as the working files. */
  static async of(git: Git, team: string): Promise<ApplyFolders> {
    const gitFolder = await git.line(['rev-parse', '--absolute-git-dir']);
    const [files, own] = await Promise.all([stat(git.folder), stat(gitFolder)]);
    return files.dev === own.dev
      ? new ApplyFolders(join(gitFolder, 'muster', team), false)
      : new ApplyFolders(join(git.folder, `.muster-${team}`), true);
  }

  pathOf(write: string): string {
    return join(this.parent, write);
  }

  async prepare(): Promise<void> {
    await mkdir(this.parent, { recursive: true });
    if (this.isInWorkTree) await writeFile(join(this.parent, '.gitignore'), '*\n');
  }

  async keepOnly(...writes: (string | undefined)[]): Promise<void> {
    for (const name of (await readdir(this.parent).catch(ignoreMissing)) ?? [])
      if (name.startsWith(PREFIX) && !writes.includes(name)) await remove(this.pathOf(name));
  }

  async removeAll(): Promise<void> {
    await remove(this.parent);
    // Other teams may still use it.
    if (!this.isInWorkTree) await rmdir(dirname(this.parent)).catch(() => undefined);
  }
}

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
