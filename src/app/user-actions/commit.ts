import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import type { Decision } from '../../team/model/change';
import { USER } from '../../team/model/names';

export async function commitAsUser<T>(team: Team, decide: Decision<T>): Promise<T> {
  checkWritable(team);
  return team.commit(USER, decide);
}
