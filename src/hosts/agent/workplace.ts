// The folder that an agent runs in. It is fixed when the process starts, and the agent's own tools bypass Muster.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSeat } from '../../engine/ports/agent';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { mayWrite } from '../../team/members/write-access';
import { hasLeftUsersFolder } from '../../team/merging/state';
import { isTeammate, type Member } from '../../team/model/state';
import { isLaunchedInSandbox, temporaryFolderOf } from './launch-rights';
import type { MemberContext } from './member-context';

/** This note marks an agent that was started in the user's folder, because no member of its team could write. */
const IN_USERS_FOLDER = 'muster.inUsersFolder';

/**
 * True if the team has since moved to worktrees, so that this agent cannot see the team's work from the user's folder.
 */
export const isMisplaced = ({ state }: TeamForMembers, { notes }: Member): boolean =>
  hasLeftUsersFolder(state) && IN_USERS_FOLDER in notes;

/** An agent keeps its sessions by folder, so one that moves to a worktree starts a new session there. */
export async function enterWorkplace(
  context: MemberContext,
  isRunning: boolean,
  signal: AbortSignal,
): Promise<Pick<AgentSeat, 'cwd' | 'worktree' | 'env' | 'sandbox'>> {
  const { team, member, driver } = context;
  const isSandboxed = isRunning
    ? isLaunchedInSandbox(member)
    : (await team.sandboxes.holdsFor(member)) && (await driver.takesSandbox?.());
  const { state, integration } = team;
  const { cwd: folder = '' } = member.profile;
  const hasWriter = state.roster.some((other) => isTeammate(other) && mayWrite(other.profile));
  const purpose = mayWrite(member.profile) || isSandboxed ? 'run' : hasWriter ? 'edit' : 'read';
  const { root, env } = isRunning
    ? await integration.placeOf(IN_USERS_FOLDER in member.notes ? undefined : member)
    : await integration.enter(member, purpose, signal);
  const isOutside = state.isolation === 'worktree' && !state.worktrees.has(member.name);
  if (!isRunning && isOutside !== IN_USERS_FOLDER in member.notes) {
    const notes: Record<string, string> = isOutside ? { [IN_USERS_FOLDER]: 'true' } : {};
    await team.commit(member.name, (change) =>
      change.emit({ type: 'host-noted', member: member.name, notes, afresh: true }),
    );
  }
  const cwd = join(root, folder);
  const worktree = state.worktrees.get(member.name)?.folder;
  // Git keeps no empty folder.
  if (worktree !== undefined) await mkdir(cwd, { recursive: true });
  if (!isSandboxed || worktree === undefined) return { cwd, worktree, env };
  const { limitsOf, warnIfRoot } = await import('./sandbox-limits.lazy');
  await warnIfRoot(context);
  const sandbox = await limitsOf(context, worktree, isRunning ? temporaryFolderOf(member) : undefined);
  return { cwd, worktree, env, sandbox };
}

/** Brings the team's merged work into the agent's folder. The setup is never run while the agent is working. */
export async function updateWorkplace(
  team: TeamForMembers,
  member: Member,
  { isMidTurn, signal }: { isMidTurn: boolean; signal: AbortSignal },
): Promise<void> {
  if (IN_USERS_FOLDER in member.notes) return;
  await team.integration.enter(
    member,
    isMidTurn || !(mayWrite(member.profile) || isLaunchedInSandbox(member)) ? 'read' : 'run',
    signal,
  );
}
