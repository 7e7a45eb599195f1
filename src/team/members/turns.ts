// A turn runs from a member's waking until it has nothing more to do. turn-endings.ts has the ways that it can end.
import type { Change } from '../model/change';
import { clearReportOwed } from './report-owed';
import { currentJob, startJob } from './jobs';
import { MAX_RUNNING_SUBAGENTS } from '../model/limits';
import { awaitsCollection } from '../merging/state';
import { nameKey } from '../model/names';
import { isIdle, jobsOf, type Member, type TeamState } from '../model/state';

export const OUTCOME_UNKNOWN =
  'Outcome unknown: this call was cut off after it had started, and was not run again. ' +
  'Check what it did before you repeat it.';

export const runningSubagents = (state: TeamState, parent: string): number =>
  jobsOf(state, parent).filter((job) => job.subagent !== undefined).length;

export function wakeSummoned(change: Change): void {
  const { state } = change;
  for (const name of state.summoned) {
    const member = state.members.get(nameKey(name));
    if (!member || !isIdle(state, member)) continue;
    const worktree = state.worktrees.get(name);
    if (worktree && awaitsCollection(state, worktree)) continue;
    const { parent, description = name } = member.profile;
    if (parent !== undefined && !currentJob(state, member)) {
      if (runningSubagents(state, parent) >= MAX_RUNNING_SUBAGENTS) continue;
      startJob(change, { owner: parent, subagent: name, description });
    }
    change.emit({ type: 'turn-started', member: name });
  }
}

/** Gives every open call a result, so that the transcript stays valid. */
export function closeCalls(change: Change, member: Member): void {
  for (const { id, started } of member.openCalls) {
    const output = started ? OUTCOME_UNKNOWN : 'CANCELLED: the turn was interrupted before this call finished.';
    change.emit({ type: 'call-finished', member: member.name, call: id, output, failed: true });
  }
}

/** Ends a turn from outside. The member keeps its mail and its task. */
export function cutTurn(change: Change, member: Member): void {
  if (!change.state.working.has(member)) return;
  closeCalls(change, member);
  change.emit({ type: 'turn-ended', member: member.name, interrupted: true });
  clearReportOwed(change, member);
}
