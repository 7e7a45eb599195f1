// Keeps a team that this process does not run in step with its journal.
import { isDeepStrictEqual } from 'node:util';
import type { JournalTail } from '../../journal/tail';
import { readCommit } from '../../team/model/read-commit';
import type { Team } from '../team';
import type { Restriction } from './access';
import type { TeamStore } from './store';

const FOLLOW_MS = 250;

/**
 * Resolves when the team must be opened again: the records that were read are no longer valid, the team was archived,
 * or nobody runs it and this is a window, which claims every such team. Calls `onMove` when the team's owner changes.
 * Rejects when the team closes.
 */
export async function follow(team: Team, tail: JournalTail, store: TeamStore, onMove: () => void): Promise<void> {
  const { id, env } = team;
  for (;;) {
    await env.sleep(FOLLOW_MS, team.closed);
    // Test the lease before reading, so that if it is gone, this read includes everything that its holder wrote.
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
