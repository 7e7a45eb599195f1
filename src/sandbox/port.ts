// All that the rest of Muster knows of the sandbox.
import type { CommandOptions, Outcome, RunningCommand } from '../workspace/command';

export interface Unavailable {
  available: false;
  /** A whole sentence, for the user. */
  reason: string;
  /** The command that fixes the problem, if there is one. */
  remedy?: string;
}

export type Availability = { available: true } | Unavailable;

/** What a command may do beyond the defaults. A path is absolute, or starts with `~/`. */
export interface Allowances {
  /** A folder that is missing is made, if its path ends in `/`. */
  write: string[];
  /** Places of keys and tokens that it may read after all. */
  read: string[];
  /** Each is `host`, `*.host` or `host:port`. `localhost:5432` is that port of the user's own machine. */
  hosts: string[];
  /** The names of variables that it gets although they look like secrets. */
  variables: string[];
}

export interface Policy {
  /** The top of the worktree. */
  worktree: string;
  /** If this is false, a command can write only in folders that git ignores. */
  writable: boolean;
  /** The check has package caches of its own, so that no member can change what it installs. */
  caches: 'members' | 'check';
  /** `MUSTER_PORT`. The user's browser reaches the sandbox's servers on it and on the nine ports after it. */
  port?: number;
  allowed?: Partial<Allowances>;
  /**
   * Called with the hosts that are not allowed yet, while their connections wait. Hosts that are tried together come in
   * one call. It returns the hosts to allow. The answer lasts until the running commands have ended, which also aborts
   * `signal`. Commands' time limits are paused meanwhile. If this is absent, such hosts are refused.
   */
  askAboutHosts?: (hosts: string[], signal: AbortSignal) => Promise<string[]>;
}

/**
 * Something that the sandbox blocked. Adding `target` to the allowances of this `kind` allows it. A Unix socket, such
 * as Docker's, can never be allowed.
 */
export interface Blocked {
  kind: keyof Allowances | 'socket';
  target: string;
}

/** Its `report` ends with what was blocked, in words for a model. */
export interface SandboxedOutcome extends Outcome {
  blocked: Blocked[];
}

export interface SandboxedCommand extends RunningCommand {
  /** Rejects with an `ExpectedError` if the sandbox could not be started. The command has then not run. */
  done: Promise<SandboxedOutcome>;
}

/** Its commands share a network and a temporary folder, so one reaches the server that another has started. */
export interface Sandbox {
  start(command: string, options: CommandOptions): SandboxedCommand;
  /** Resolves once none of its processes is left. */
  close(): Promise<void>;
}

/** The absolute paths that result from a policy. If one path is inside another, the rule for the inner one applies. */
export interface Layout {
  write: string[];
  readOnly: string[];
  hidden: string[];
  /** Exceptions to `hidden`. */
  readable: string[];
  /** Points package managers at the caches. */
  env: Record<string, string>;
}

export interface Sandboxes {
  /** Tries a real sandbox. The answer is kept, unless `again` is set. */
  availability(options?: { again?: boolean }): Promise<Availability>;
  /** Starts nothing until the first command. `policy` is read for each command and each new host, so it may change. */
  open(policy: () => Policy): Sandbox;
  /** Returns the layout for an agent that has a sandbox of its own. It also creates the writable folders. */
  layout(policy: Policy): Promise<Layout>;
}
