// Everything that the engine takes from the world around it, so that a test can replace each part.
import type { Disk } from '../../journal/disk';
import type { Owner } from '../../journal/lines';
import type { Models, ToolSpec } from '../../models/port';
import type { TieredPrice } from '../../models/usage';
import type { Sandboxes } from '../../sandbox/port';
import type { ToolFacts } from '../../team/members/tool-limits';
import type { Workspace } from '../../workspace/workspace';
import type { Hosts } from './host';
import type { Settings } from './settings';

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
  sandboxes: Sandboxes;
  hosts: Hosts;
  models: Models;
  /** The list price of a model that has been listed or opened. A price in the user's settings takes precedence. */
  listPrice(ref: string): TieredPrice | undefined;
  /** The tools that the names in a role's tool lists are matched against. */
  builtInTools: ToolFacts[];
  editorTools: EditorTools;
  /** The model for a member when nothing names one. It may ask the user. */
  fallbackModel(): Promise<string | undefined>;
  disk: Disk;
  now(): number;
  /** Only time that the machine is awake counts. Rejects when `signal` aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  log: Log;
}
