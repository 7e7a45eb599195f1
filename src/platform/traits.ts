// What each operating system can do. Code elsewhere asks for one of these facts, and never for the system's name.

export interface Traits {
  /** Whether a write to a file that was opened with `O_DSYNC` is as durable as a write followed by a sync. */
  syncsOnWrite: boolean;
  canSyncFolders: boolean;
  /** Whether a file can be synced through a handle that was opened only for reading. */
  canSyncReadOnlyFiles: boolean;
  /** Whether `/proc/self/fd` gives a path for each open file. */
  namesOpenFiles: boolean;
  /** Whether `/bin/sh`, `/usr/bin/env`, `ps` and `rm` exist, and an agent's commands run in a POSIX shell. */
  hasPosixTools: boolean;
  /** Whether local sockets are named pipes, and not files. */
  usesNamedPipes: boolean;
  /** The program that confines commands. Only bubblewrap gives them their own processes, loopback and mounts. */
  sandbox: 'bubblewrap' | 'seatbelt' | undefined;
  /** A UTF-8 locale that is always installed. */
  utf8Locale: string;
  /** The length of a text that is safe to pass to an agent as one of many arguments. */
  longestArgumentBytes: number;
  /** The variables that keep a program from looking in its working folder for the programs that it starts. */
  searchOnlyPath: Record<string, string>;
  /** The folder of a Python environment that holds its programs, and the ending of their names. */
  pythonPrograms: { folder: string; ending: string };
  /** Where an administrator puts policies for Gemini CLI. */
  geminiPolicies: string;
}

const UNIX: Traits = {
  syncsOnWrite: false,
  canSyncFolders: true,
  canSyncReadOnlyFiles: true,
  namesOpenFiles: false,
  hasPosixTools: true,
  usesNamedPipes: false,
  sandbox: undefined,
  utf8Locale: 'C.UTF-8',
  // Linux allows 128 KiB in one argument.
  longestArgumentBytes: 100_000,
  searchOnlyPath: {},
  pythonPrograms: { folder: 'bin', ending: '' },
  geminiPolicies: '/etc/gemini-cli/policies',
};

const DIFFERENCES: Partial<Record<NodeJS.Platform, Partial<Traits>>> = {
  linux: { syncsOnWrite: true, namesOpenFiles: true, sandbox: 'bubblewrap' },
  darwin: {
    sandbox: 'seatbelt',
    utf8Locale: 'en_US.UTF-8',
    geminiPolicies: '/Library/Application Support/GeminiCli/policies',
  },
  win32: {
    canSyncFolders: false,
    canSyncReadOnlyFiles: false,
    hasPosixTools: false,
    usesNamedPipes: true,
    // npm installs an agent as a .cmd file, and cmd.exe allows 8,191 characters in the whole line, after escaping.
    longestArgumentBytes: 2000,
    // Such a file runs a bare `node`, which cmd.exe would otherwise take from a member's worktree.
    searchOnlyPath: { NoDefaultCurrentDirectoryInExePath: '1' },
    pythonPrograms: { folder: 'Scripts', ending: '.exe' },
    geminiPolicies: 'C:\\ProgramData\\gemini-cli\\policies',
  },
};

export const traitsOf = (platform: NodeJS.Platform): Traits => ({ ...UNIX, ...DIFFERENCES[platform] });

/** The traits of the system that this process runs on. */
export const system = traitsOf(process.platform);

export type Machine = Pick<NodeJS.Process, 'platform' | 'arch'>;

/** Tells the user why such a machine can never have a sandbox. Gives `undefined` if it can have one. */
export function whyNoSandbox({ platform, arch }: Machine): string | undefined {
  if (platform === 'win32') return 'There is no sandbox on Windows. There is one if you open the folder in WSL 2.';
  const isSupported = platform === 'darwin' || (platform === 'linux' && ['x64', 'arm64'].includes(arch));
  return isSupported ? undefined : `There is no sandbox for ${platform} on ${arch}.`;
}
