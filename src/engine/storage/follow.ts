// Keeps a team that this process does not run in step with its journal.
import { isDeepStrictEqual } from 'node:util';
import type { JournalTail } from '../../journal/tail';
import { readCommit } from '../../team/model/read-commit';
import type { Team } from '../team';
import type { Restriction } from './access';
import type { TeamStore } from './store';

const FOLLOW_MS = 250;

/**
 * Resolves when the team has to be opened anew: what was read no longer counts, it has been archived, or nobody runs it
 * and this is a window, which takes up every such team. `onMove` hears when it changes hands. Rejects when it closes.
 */
export async function follow(team: Team, tail: JournalTail, store: TeamStore, onMove: () => void): Promise<void> {
  const { id, env } = team;
  for (;;) {
    await env.sleep(FOLLOW_MS, team.closed);
    // The lease comes first, so that all that its holder wrote has been read when it is found gone.
    const isLeased = await store.isLeased(id);
    const ending = await tail.read((stored) => team.replay(readCommit(stored))).catch(() => undefined);
    if (ending?.kind !== 'clean' && ending?.kind !== 'torn') return;
    if (!isLeased && (env.runner === 'window' || store.isArchived(id))) return;

    const restriction: Restriction = isLeased ? { kind: 'elsewhere', owner: tail.owner } : { kind: 'unclaimed' };
    if (isDeepStrictEqual(restriction, team.restriction)) continue;
    team.restriction = restriction;
    onMove();
  }
}
