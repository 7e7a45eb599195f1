// Everything that the engine takes from the world around it, so that a test can replace each part.
import type { Disk } from '../../journal/disk';
import type { Owner } from '../../journal/lines';
import type { Models, ToolSpec } from '../../models/port';
import type { Price } from '../../models/usage';
import type { Rules } from '../../permissions/judge';
import type { Isolation, ProjectCommands } from '../../team/merging/events';
import type { Approver } from '../../team/members/plans';
import type { Bounds } from '../../team/budget';
import type { Workspace } from '../../workspace/workspace';
import type { Hosts } from './host';

export type HookName = 'taskCreated' | 'taskCompleted' | 'memberIdle' | 'teamFinished' | 'needsUser';

export interface Settings extends Rules, Bounds {
  defaultModel?: string;
  providerPriority: string[];
  planApprover: Approver;
  resume: 'ask' | 'always';
  /** By `provider/id`. */
  prices: Partial<Record<string, Price>>;
  stallTimeoutMs: number;
  maxRunning: number;
  maxTeammates: number;
  disabledTools: string[];
  /** Patterns for the editor's tools that model sessions get, unless their role lists its own. */
  memberTools: string[];
  listSynonyms: boolean;
  isolation: Isolation | 'auto';
  worktreeFolder: string;
  /** Absent until the user has set or answered something. */
  projectCommands?: ProjectCommands;
  finalCheck: string;
  /** Also for the setup. */
  checkTimeoutMs: number;
  hooks: Partial<Record<HookName, string>>;
  hookTimeoutMs: number;
  /** In a team's own settings: those of which it carries a stricter value than this process has. */
  tightened?: { key: string; value: unknown }[];
}

export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(error: string | Error): void;
}

/** The tools that the editor has from MCP servers and other extensions. */
export interface EditorTools {
  list(): ToolSpec[];
  invoke(name: string, input: unknown, signal: AbortSignal): Promise<string>;
}

export interface Environment {
  /** What kind of process this is. */
  runner: Owner['runner'];
  /** The settings as they are now. */
  settings(): Settings;
  workspace: Workspace;
  hosts: Hosts;
  models: Models;
  editorTools: EditorTools;
  /** The model for a member when nothing names one. It may ask the user. */
  fallbackModel(): Promise<string | undefined>;
  disk: Disk;
  now(): number;
  /** Only time that the machine is awake counts. Rejects when `signal` aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  log: Log;
}
