// Changing a team's board.
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { nameKey } from '../../team/model/names';
import type { Task } from '../../team/model/state';
import type { Muster } from '../muster';

export type TaskUpdate = { action: 'complete' | 'reopen' | 'delete' } | { action: 'reassign'; owner?: string | null };

export const addTask = (muster: Muster, team: Team, subject: string, owner?: string): Promise<void> =>
  muster.call(team, 'team_task_create', { subject, owner });

/**
 * Refuses if the task has changed since the revision that the user saw. Reassigning a running task to its present owner
 * changes nothing.
 */
export async function updateTask(
  muster: Muster,
  team: Team,
  { id, revision }: Pick<Task, 'id' | 'revision'>,
  update: TaskUpdate,
): Promise<void> {
  const { status, owner } = team.state.tasks.get(id) ?? {};
  const isKept = update.action === 'reassign' && owner && nameKey(update.owner ?? '') === nameKey(owner);
  if (isKept && status === 'in_progress') checkWritable(team);
  else await muster.call(team, 'team_task_update', { task_id: id, expected_revision: revision, ...update });
}
