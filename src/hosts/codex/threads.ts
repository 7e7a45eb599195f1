// Finding the thread that the terminal interface shows, and making it the member's.
import type { AgentSeat } from '../../engine/ports/agent';
import { type Connection, Disconnected } from './connection';
import { effortOf, modelOf } from './options';
import { Results, type Thread } from './protocol';
import { rightsOf, SANDBOX_PROFILE, SEALED_PROFILE } from './rights';

/** Codex opens other threads for its sub-agents, its reviews and its titles. */
export const isUsersThread = ({ ephemeral, parentThreadId, threadSource }: Thread): boolean =>
  !ephemeral && !parentThreadId && threadSource === 'user';

/** Returns `undefined` for a thread that is gone, as when the user has deleted it. Reading does not load it. */
export async function readThread(connection: Connection, threadId: string): Promise<Thread | undefined> {
  try {
    return (await connection.request('thread/read', { threadId }, Results.thread)).thread;
  } catch (error) {
    if (error instanceof Disconnected) throw error;
    return undefined;
  }
}

/** Thread ids sort by time. There is no thread while the interface is at a dialog. */
export async function newestThread(connection: Connection): Promise<Thread | undefined> {
  const { data } = await connection.request('thread/loaded/list', {}, Results.ids);
  for (const id of data.toSorted().reverse()) {
    const thread = await readThread(connection, id);
    if (thread && isUsersThread(thread)) return thread;
  }
  return undefined;
}

/** Subscribes to a loaded thread. With `configure`, the member's settings replace those that it came with. */
export async function subscribe(
  connection: Connection,
  seat: AgentSeat,
  { id: threadId, name }: Thread,
  configure: boolean,
): Promise<Thread & { model: string }> {
  const { member } = seat;
  // Only a stored thread can be subscribed to. Naming it stores it, and also avoids the request that would generate a
  // title.
  if (!name) await connection.request('thread/name/set', { threadId, name: `Muster: ${member.name}` }, Results.nothing);
  // Older releases store a thread only when they are asked for its turns. That is cheap, because an unnamed thread has
  // few.
  const excludeTurns = Boolean(name);
  const found = await connection.request('thread/resume', { threadId, excludeTurns }, Results.resumed);
  if (configure) {
    const { type, profile, approvalPolicy } = rightsOf(seat);
    // A sandbox of the right kind is left alone, since it has the user's own additions.
    const isMusters = [profile, found.activePermissionProfile?.id].some(
      (id) => id === SEALED_PROFILE || id === SANDBOX_PROFILE,
    );
    const fits = found.sandbox.type === type && !isMusters;
    const settings = {
      threadId,
      approvalPolicy,
      approvalsReviewer: 'user',
      permissions: fits ? undefined : profile,
      model: modelOf(member),
      effort: effortOf(member),
    };
    await connection.request('thread/settings/update', settings, Results.nothing);
  }
  return { ...found.thread, model: (configure ? modelOf(member) : undefined) ?? found.model };
}
