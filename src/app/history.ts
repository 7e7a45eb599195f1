// Replays a team's journal from its start, to show what happened and when.
import type { Teams } from '../engine/teams';
import { JournalTail } from '../journal/tail';
import { applyEvent } from '../team/fold';
import type { Commit } from '../team/model/events';
import { readCommit } from '../team/model/read-commit';
import { emptyTeam, type TeamState } from '../team/model/state';

/**
 * Returns a function that calls `listener` for each commit that it has not seen yet, with the state just after that
 * commit. It does not claim the journal, so another process may be running the team.
 */
export function historyOf(
  teams: Teams,
  id: string,
  listener: (state: TeamState, commit: Commit) => void,
): () => Promise<void> {
  let [tail, state] = [new JournalTail(teams.folderOf(id)), emptyTeam(id)];
  let heardUpTo = -Infinity;
  let lastAt = heardUpTo;
  return async function readOn() {
    const ending = await tail.read((stored) => {
      const commit = readCommit(stored);
      for (const event of commit.events) applyEvent(state, event, commit);
      lastAt = commit.at;
      if (commit.at > heardUpTo) listener(state, commit);
    });
    if (ending.kind !== 'rewound') return;
    // A new owner has fenced off the last records, so the state is built anew.
    [tail, state, heardUpTo] = [new JournalTail(teams.folderOf(id)), emptyTeam(id), lastAt];
    await readOn();
  };
}
