// Runs the user's own git in a way that does not depend on their settings.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { ExpectedError } from '../expected-error';
import { NO_HOOKS } from '../platform/files';
import { gitProgram } from '../platform/programs';
import { commandEnvironment } from '../workspace/command';

/** Its message names the cause, for the user. */
export class GitError extends ExpectedError {
  static override readonly className = 'GitError';
}

const GIT = gitProgram();

/** Muster's commits are its own: no hook runs for them, nothing signs them, and no setting can abort them. */
const CONFIG = [
  `core.hooksPath=${NO_HOOKS}`,
  'core.fsmonitor=false',
  'core.safecrlf=false',
  'core.splitIndex=false',
  'index.sparse=false',
  'core.ignoreStat=false',
  'core.longpaths=true',
  // Git streams a larger file, and otherwise holds all of it in memory.
  'core.bigFileThreshold=32m',
  'commit.gpgsign=false',
  'submodule.recurse=false',
  'merge.directoryRenames=true',
].flatMap((setting) => ['-c', setting]);

const ENVIRONMENT = {
  GIT_AUTHOR_NAME: 'Muster',
  GIT_AUTHOR_EMAIL: 'muster@localhost',
  GIT_COMMITTER_NAME: 'Muster',
  GIT_COMMITTER_EMAIL: 'muster@localhost',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
};

interface Options {
  input?: string | Buffer;
  /** The exit codes besides 0 that do not mean a failure. */
  expect?: number[];
}

/** How long the list of the user's filters is kept. */
const FILTERS_KEPT_MS = 5000;

export class Git {
  private filters?: { settings: Promise<string[]>; readAt: number };

  constructor(
    readonly folder: string,
    private readonly env: Record<string, string> = {},
    /** The git of the user's folder, if this one works on other files. */
    private readonly users?: Git,
  ) {}

  /** Merges use this. They need no files, and the user's merge drivers must run in the user's folder. */
  get inUsersFolder(): Git {
    return this.users ?? this;
  }

  withEnv(env: Record<string, string>): Git {
    return new Git(this.folder, { ...this.env, ...env }, this.users);
  }

  /**
   * Returns a git that works on the files of `folder` and ignores its `.git`. `GIT_DIR` must already name the
   * repository.
   */
  at(folder: string): Git {
    return new Git(
      folder,
      { ...this.env, GIT_WORK_TREE: folder, MUSTER_REPOSITORY: this.inUsersFolder.folder },
      this.inUsersFolder,
    );
  }

  /** `file` stands in for the folder's own index. */
  withIndex(file: string): Git {
    return this.withEnv({ GIT_INDEX_FILE: file });
  }

  async run(args: string[], { input = '', expect = [] }: Options = {}): Promise<{ code: number; output: Buffer }> {
    const filters = this.users ? await this.users.filtersRunHere() : [];
    const child = spawn(GIT, [...CONFIG, ...filters, '-C', this.folder, ...args], {
      env: { ...commandEnvironment(), ...ENVIRONMENT, ...this.env },
      windowsHide: true,
    });
    // Git may exit without reading its input. Its exit code then says why.
    child.stdin.on('error', () => undefined).end(input);
    const [output, complaint] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'close').catch(() => {
        throw new GitError('git could not be started. Install git 2.38 or later, and put it on the PATH.');
      }),
    ]);
    const code = child.exitCode ?? -1;
    if (code === 0 || expect.includes(code)) return { code, output };
    throw new GitError(`git ${args[0] ?? ''} failed in ${this.folder}: ${complaint.trim().slice(0, 2000)}`);
  }

  /** The output without its last line end. */
  async line(args: string[], options?: Options): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  /** The fields of a command that is given `-z`. */
  async list(args: string[], options?: Options): Promise<string[]> {
    return fieldsOf((await this.run(args, options)).output);
  }

  /**
   * The options that make the user's filters run in the user's folder. In a worktree, a filter such as `./clean.sh` or
   * `python -m nbstripout` would run what a member has written there, outside the sandbox.
   */
  private filtersRunHere(): Promise<string[]> {
    if (!this.filters || performance.now() - this.filters.readAt > FILTERS_KEPT_MS) {
      const listed = this.list(['config', '-z', '--get-regexp', String.raw`^filter\..+\.(clean|smudge|process)$`], {
        expect: [1],
      });
      const moved = (setting: string): string =>
        setting
          .replace(
            /\n(?=[^])/,
            () => '\ncd "$MUSTER_REPOSITORY" && export GIT_WORK_TREE="$MUSTER_REPOSITORY" || exit; ',
          )
          .replace('\n', '=');
      const settings = listed.then((all) => all.flatMap((setting) => ['-c', moved(setting)]));
      this.filters = { settings, readAt: performance.now() };
      settings.catch(() => (this.filters = undefined));
    }
    return this.filters.settings;
  }
}

export const fieldsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);
