// The settings that the engine reads.
import type { Price } from '../../models/usage';
import type { Rules } from '../../permissions/judge';
import type { Allowances } from '../../sandbox/port';
import type { Bounds } from '../../team/budget';
import type { Approver } from '../../team/members/plans';
import type { Isolation, ProjectCommands } from '../../team/merging/events';
import type { ReviewMode } from '../../team/review/events';

export type HookName = 'taskCreated' | 'taskCompleted' | 'memberIdle' | 'teamFinished' | 'needsUser';

export interface Settings extends Rules, Bounds {
  /** What sandboxed commands may do beyond the defaults. */
  sandbox: Allowances;
  /** The same, with what the user has allowed for the setup alone. */
  setupSandbox: Allowances;
  /** Which of the project's commands the user lets run outside it. */
  outsideSandbox?: ('setup' | 'check')[];
  /** The user has neither set `muster.permissions` nor said whether they want the sandbox. */
  offersSandbox?: boolean;
  defaultModel?: string;
  /** Models to go on with, in this order, when a member's own is out of quota or down. Loose names are allowed. */
  fallbackModels: string[];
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
  review: ReviewMode;
  /** For reviewers and other judges. */
  reviewModel?: string;
  /** The time limit for the check, and for the setup. */
  checkTimeoutMs: number;
  hooks: Partial<Record<HookName, string>>;
  hookTimeoutMs: number;
  /** Only in a team's settings: the keys for which the team carries a stricter value than this process has. */
  tightened?: { key: string; value: unknown }[];
}
