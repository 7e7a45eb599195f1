// What hosts and tools get of a team. They cannot close it, reach its journal, or apply its result.
import type { Findings } from '../../team/merging/hand-in';
import type { Member, Task } from '../../team/model/state';
import type { Finding } from '../../team/review/events';
import type { Activities } from '../activities';
import type { LiveState } from '../live-state';
import type { MemberSandboxes } from '../sandboxing/member-sandboxes';
import type { Settings } from './settings';

export interface TeamForMembers extends LiveState {
  readonly activities: Activities;
  readonly integration: Workplaces;
  readonly sandboxes: MemberSandboxes;
  /** This window has taken the team over from another that it saw running it. */
  readonly isFromElsewhere: boolean;
  /** Holds the images that its journal names. */
  readonly imageFolder: string;
  /** Read permissions, budgets and prices here: the team may carry stricter ones than this process has. */
  settings(): Settings;
}

/** Where files are read and commands run. */
export interface Workplace {
  /** The workspace folder, or the corresponding folder in a worktree. */
  root: string;
  /** Added to the variables of every command. */
  env: Record<string, string>;
}

/** Why a member needs its folder. Reading takes no snapshot, and only running commands needs the setup. */
export type Purpose = 'read' | 'edit' | 'run';

export interface Workplaces {
  /**
   * Returns the member's folder, updated and prepared for the purpose. On a git error, the team pauses and this waits.
   */
  enter(member: Member, purpose: Purpose, signal?: AbortSignal): Promise<Workplace>;
  /** The folder that a member is already working in. This waits for nothing and changes no file. */
  placeOf(member: Member | undefined): Promise<Workplace>;
  /** Whether a file that a member has written will stay out of its work. */
  ignores(member: Member, path: string): Promise<boolean>;
  /** Runs a member's edit or command at a time when its changes cannot be confused with those of Muster or a setup. */
  act<T>(member: Member, signal: AbortSignal, effect: () => Promise<T>): Promise<T>;
  /** Notes that the member may still write files until `stopped` settles. Its work is not collected before then. */
  noteStopping(member: Member, stopped: Promise<unknown>): void;
  /** What a task's owner has changed, and whether completing the task must go through the queue. */
  inspect(task: Task): Promise<{ findings?: Findings; needsVerifying: boolean }>;
  /** Ties a reviewer's findings on a commit of the result to their lines, and to the tasks that wrote those. */
  placeFindings(commit: string, findings: Finding[]): Promise<Finding[]>;
}
