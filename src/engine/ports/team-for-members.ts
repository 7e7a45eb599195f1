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
  /** The workspace folder, or its twin in a worktree. */
  root: string;
  /** Added to the variables of every command. */
  env: Record<string, string>;
}

/** Reading makes no base, and only running commands needs the setup. */
export type Purpose = 'read' | 'edit' | 'run';

export interface Workplaces {
  /** The member's folder, up to date and fit for the purpose. While git stands in the way, the team pauses and this waits. */
  enter(member: Member, purpose: Purpose, signal?: AbortSignal): Promise<Workplace>;
  /** Where a member is at work already. It waits for nothing, and changes no file. */
  placeOf(member: Member | undefined): Promise<Workplace>;
  /** Whether a file that a member has written will stay out of its work. */
  ignores(member: Member, path: string): Promise<boolean>;
  /** Makes an edit or runs a command of the member's, at a time when it cannot be taken for Muster's or a setup's doing. */
  act<T>(member: Member, signal: AbortSignal, effect: () => Promise<T>): Promise<T>;
  /** Something of the member's is being stopped, and may write until then. Its work is not collected before. */
  noteStopping(member: Member, stopped: Promise<unknown>): void;
  /** What a task's owner has changed, and whether completing the task must go through the queue. */
  inspect(task: Task): Promise<{ findings?: Findings; needsVerifying: boolean }>;
  /** Ties a reviewer's findings on a commit of the result to their lines, and to the tasks that wrote those. */
  placeFindings(commit: string, findings: Finding[]): Promise<Finding[]>;
}
