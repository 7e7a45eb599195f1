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

/** Takes a team over from the process that runs it. Use the returned `Team` from then on. */
export const takeOver = (muster: Muster, { id }: Team): Promise<Team> => claim(muster, id, true);

/** Reopens a team whose journal could not be written. Use the returned `Team` from then on. */
export const reopenTeam = (muster: Muster, { id }: Team): Promise<Team> => claim(muster, id, false);

/** Repairs a team with a damaged journal, and returns the copy on which it continues. */
export const repairTeam = async (muster: Muster, team: Team): Promise<Team> => (await muster.open()).repair(team);

/**
 * The branches that remain after the team is deleted. Errors are ignored, so that a team whose repository is gone can
 * still be deleted.
 */
export const branchesOf = (team: Team): Promise<string[]> => team.integration.review.branches().catch(() => []);

/** Returns the new branches on which unmerged work has been saved. */
export async function deleteTeam(muster: Muster, team: Team): Promise<string[]> {
  const known = await branchesOf(team);
  if (!team.whyReadOnly) await muster.call(team, 'team_shutdown');
  await (await muster.open()).delete(team);
  await forgetReview(muster, team);
  return (await branchesOf(team)).filter((branch) => !known.includes(branch));
}

/** Adopts the teams that the folder had before it was moved or renamed. */
export async function recoverTeams(muster: Muster, orphaned: OrphanedTeams): Promise<void> {
  const teams = await muster.open();
  const { shared, storage = '' } = muster;
  await adoptOrphanedTeams(orphaned, shared && orphaned.teams.startsWith(shared.home) ? shared.teams : storage);
  await teams.load();
}
