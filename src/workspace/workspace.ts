// The folder that members work in, and what only the editor knows about its files.
import { ExpectedError } from '../expected-error';
import type { Shell } from './shell';

export interface Problem {
  file: string;
  line: number;
  severity: 'error' | 'warning';
  message: string;
}

/** Paths are absolute. */
export interface EditorFiles {
  /** Rejects for a binary file. */
  decode(bytes: Uint8Array, file: string): Promise<string>;
  /** Uses the file's present encoding, or the one that a new file of that name would get. */
  encode(text: string, file: string, exists: boolean): Promise<Uint8Array>;
  hasUnsavedChanges(file: string): Promise<boolean>;
  /** Language servers mostly analyse only the files that are open. */
  isOpen(file: string): Promise<boolean>;
  /** Absent where there is no editor. */
  problems?: () => Promise<Problem[]>;
}

export type ResolveHost = (name: string) => Promise<{ address: string; isPrivate: boolean }[]>;

export interface Workspace {
  /** The folder's real path. */
  root: string;
  /** The user's home folder. */
  home: string;
  editor: EditorFiles;
  shell: Shell;
  /** Looks up the host of a web page. By default the system does that. */
  resolveHost?: ResolveHost;
}

/** Its message tells a model what to try instead. */
export class WorkspaceError extends ExpectedError {
  static override readonly className = 'WorkspaceError';

  constructor(
    readonly code: 'INVALID_ARGUMENT' | 'NOT_FOUND' | 'NOT_ALLOWED' | 'LIMIT' | 'STALE_REVISION',
    message: string,
  ) {
    super(message);
  }
}

/** A handler for `catch` that turns a missing path into `undefined`, and throws every other error again. */
export function ignoreMissing(error: unknown): undefined {
  if (error instanceof Error && 'code' in error && (error.code === 'ENOENT' || error.code === 'ENOTDIR'))
    return undefined;
  throw error;
}
