// Most goals need no team. So a lead is told how to run one, and shown the tools for it, only once it asks or has one.
import { LEAD, MODEL_HOST, MUSTER } from '../model/names';
import { tasksHeldBy, type Member, type TeamState } from '../model/state';

export const PLAN_TEAM = 'plan_team';

/**
 * The tasks that Muster creates from the lead's own edits do not count, unless the queue sends one back to the lead.
 */
function usesBoard(state: TeamState): boolean {
  for (const { createdBy } of state.tasks.values()) if (createdBy !== MUSTER) return true;
  return tasksHeldBy(state, LEAD).length > 0;
}

/** An agent CLI reads its list of tools only at its start, so it gets them all. */
export const isLoneLead = (state: TeamState, { name, profile, subagents }: Member): boolean =>
  name === LEAD &&
  profile.host === MODEL_HOST &&
  !state.isTeamPlanned &&
  !state.named &&
  state.roster.length === 1 &&
  subagents.length === 0 &&
  !usesBoard(state);
