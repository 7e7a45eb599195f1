// The folder's stored teams: getting one writable again, and deleting one.
import { refusalFor } from '../../engine/storage/access';
import { adoptOrphanedTeams, type OrphanedTeams } from '../../engine/storage/locations';
import type { Team } from '../../engine/team';
import type { Muster } from '../muster';
import { forgetReview } from './result';

async function claim(muster: Muster, id: string, force: boolean): Promise<Team> {
  const team = await (await muster.open()).reopen(id, { force });
  if (team.restriction && team.restriction.kind !== 'archived') throw refusalFor(team.restriction);
  return team;
}

/** Takes a team from the process that runs it. Go on with the `Team` that this gives. */
export const takeOver = (muster: Muster, { id }: Team): Promise<Team> => claim(muster, id, true);

/** For a team whose journal could not be written. Go on with the `Team` that this gives. */
export const reopenTeam = (muster: Muster, { id }: Team): Promise<Team> => claim(muster, id, false);

/** Gives the copy that a team with a damaged journal continues on. */
export const repairTeam = async (muster: Muster, team: Team): Promise<Team> => (await muster.open()).repair(team);

/** The branches that outlast the team. A team can be deleted although its repository is gone. */
export const branchesOf = (team: Team): Promise<string[]> => team.integration.review.branches().catch(() => []);

/** Gives the branches on which work that was not merged has now been saved. */
export async function deleteTeam(muster: Muster, team: Team): Promise<string[]> {
  const known = await branchesOf(team);
  if (!team.whyReadOnly) await muster.call(team, 'team_shutdown');
  await (await muster.open()).delete(team);
  await forgetReview(muster, team);
  return (await branchesOf(team)).filter((branch) => !known.includes(branch));
}

/** Takes in the teams that the folder had before it was moved or renamed. */
export async function recoverTeams(muster: Muster, orphaned: OrphanedTeams): Promise<void> {
  const teams = await muster.open();
  const { shared, storage = '' } = muster;
  await adoptOrphanedTeams(orphaned, shared && orphaned.teams.startsWith(shared.home) ? shared.teams : storage);
  await teams.load();
}
