// Who may change files. `mayWrite` decides that; the rest says when, and with which tools.
import type { Profile } from '../model/events';
import { memberOf, type Member, type TeamState } from '../model/state';
import { isPlanning } from './plans';

/** A member is made read-only by its spawn, by its parent, or by a role that leaves it no tool that could write. */
export const mayWrite = ({ readOnly }: Profile): boolean => !readOnly;

/** A member that may write can still lack editing tools, if its role allows only commands. */
export const hasEditingTools = (profile: Profile): boolean => mayWrite(profile) && profile.roleFile?.edits !== false;

/** Why the member may not write now, if so, as the rest of a sentence about what it tried. A subagent has its parent's rights. */
export function writingBan(state: TeamState, member: Member): string | undefined {
  const { profile } = member;
  if (!mayWrite(profile)) return 'is not for read-only members. Report what should change instead.';
  if (isPlanning(member)) return 'must wait until your plan is approved. Send it with submit_plan, and end your turn.';
  const inherited =
    profile.parent === undefined || profile.judge ? undefined : writingBan(state, memberOf(state, profile.parent));
  return inherited && 'must wait until the plan of your parent is approved. Report what should change instead.';
}
