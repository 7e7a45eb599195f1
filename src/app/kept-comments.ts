// Stores the user's comments on a team's change, so that they can be shown on their lines. The team receives each
// comment as a message.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Team } from '../engine/team';
import type { Muster } from './muster';

const MAX_THREADS = 200;

const keptThread = z.object({
  id: z.string(),
  path: z.string(),
  /** Whether the thread is on the older side of the diff. */
  isBefore: z.boolean(),
  /** The commit or tree in which `line` is counted, from 1. */
  revision: z.string().regex(/^[0-9a-f]+$/),
  line: z.int().min(1),
  /** `label` says where the comment was sent. */
  comments: z.array(z.object({ text: z.string(), label: z.string() })),
});
export type KeptThread = z.infer<typeof keptThread>;

type Keeper = Pick<Muster, 'memory'>;

const keyOf = (team: string): string => `muster.comments.${team}`;
const threadsOf = ({ memory }: Keeper, team: string): KeptThread[] =>
  z.array(keptThread).safeParse(memory.get(keyOf(team))).data ?? [];

/** Without an `id`, the comment begins a thread. */
export async function keepComment(
  muster: Keeper,
  team: string,
  { id = randomUUID(), ...place }: Omit<KeptThread, 'id' | 'comments'> & { id?: string },
  comment: KeptThread['comments'][number],
): Promise<void> {
  const all = threadsOf(muster, team);
  const known = all.find((one) => one.id === id && one.path === place.path);
  const thread = { id, ...place, ...known, comments: [...(known?.comments ?? []), comment] };
  await muster.memory.update(keyOf(team), [...all.filter((one) => one !== known), thread].slice(-MAX_THREADS));
}

/** Returns the threads of one file, each moved to its line in `revision`. */
export function commentsOn(
  muster: Keeper,
  { id, integration }: Team,
  { path, isBefore = false, revision }: { path: string; isBefore?: boolean; revision: string },
): Promise<KeptThread[]> {
  const moved = async (thread: KeptThread): Promise<KeptThread> => {
    const patch = { from: thread.revision, to: revision };
    // Git may have garbage-collected the tree of a task's diff. The thread then keeps its line.
    return {
      ...thread,
      revision,
      line: await integration.review.movedLine(patch, path, thread.line).catch(() => thread.line),
    };
  };
  return Promise.all(
    threadsOf(muster, id)
      .filter((one) => one.path === path && one.isBefore === isBefore)
      .map(moved),
  );
}

export async function forgetComments({ memory }: Keeper, team: string): Promise<void> {
  if (memory.get(keyOf(team)) !== undefined) await memory.update(keyOf(team), undefined);
}
