// Most goals need no team. So a lead is told how to run one, and shown the tools for it, only once it asks or has one.
import { LEAD, MODEL_HOST } from '../model/names';
import type { Member, TeamState } from '../model/state';

export const PLAN_TEAM = 'plan_team';

/** An agent CLI reads its list of tools only at its start, so it gets them all. */
export const isLoneLead = (state: TeamState, { name, profile, subagents }: Member): boolean =>
  name === LEAD &&
  profile.host === MODEL_HOST &&
  !state.isTeamPlanned &&
  !state.named &&
  state.roster.length === 1 &&
  state.tasks.size + subagents.length === 0;
