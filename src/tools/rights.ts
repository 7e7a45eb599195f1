// Who may call which tool.
import type { Settings } from '../engine/ports/settings';
import { isAttempt, isBeyondAttempt } from '../team/attempts/state';
import { isBeyondJudge } from '../team/members/judges';
import { isPlanning } from '../team/members/plans';
import { matchesTool, needsWriteAccess, roleAllows } from '../team/members/tool-limits';
import { writingBan } from '../team/members/write-access';
import { hasAuthority, nameKey, USER } from '../team/model/names';
import { memberOf, type Member, type TeamState } from '../team/model/state';
import { canonicalName } from './synonyms';
import type { Audience, Tool } from './tool';

/** Whether the member's role allows the tool. A subagent never has a tool that its parent lacks. */
function rolesAllow(state: TeamState, { profile }: Member, tool: Tool, memberTools: string[]): boolean {
  if (profile.judge) return !isBeyondJudge(profile, tool.name);
  const { allowed, denied = [] } = profile.roleFile ?? {};
  if (!roleAllows({ allowed, denied }, tool) || tool.twins?.some((twin) => matchesTool(denied, twin))) return false;
  if (profile.parent !== undefined) return rolesAllow(state, memberOf(state, profile.parent), tool, memberTools);
  return tool.origin !== 'editor' || allowed !== undefined || matchesTool(memberTools, tool.name);
}

/** Returns why `caller` may not use the tool, or `undefined` if it may. */
export function objection(
  tool: Tool,
  state: TeamState,
  settings: Settings,
  caller: string,
  inSession: boolean,
): string | undefined {
  const member = state.members.get(nameKey(caller));
  const profile = member?.profile;
  const isSubagent = profile?.parent !== undefined;
  const objections: Record<Audience, string | false> = {
    lead: !hasAuthority(caller) && 'is for the lead. Ask the lead for what you need.',
    approver:
      !(hasAuthority(caller) && settings.planApprover === 'lead') &&
      'is for whoever muster.planApprover names. The user answers plans in the editor.',
    planner: !(member && isPlanning(member)) && 'is only for a member in plan mode, until its plan is approved.',
    roster: isSubagent && 'is not for subagents. Use report to reach your parent.',
    board: isSubagent && !profile.sharesBoard && 'is only for subagents that were started with share_todos.',
    everyone: false,
    subagent: !isSubagent && 'is only for subagents. Use send_message.',
    session: !inSession && 'is only for model sessions.',
  };
  if (caller !== USER && settings.disabledTools.some((name) => canonicalName(name) === tool.name)) {
    return 'is turned off by the setting muster.tools.disabled. Do without it.';
  }
  if (isAttempt(state, caller) && isBeyondAttempt(tool)) return 'is not for a member that works alone. Do without it.';
  const ban = needsWriteAccess(tool) && member && writingBan(state, member);
  if (ban) return ban;
  if (member && !rolesAllow(state, member, tool, settings.memberTools))
    return 'is not among the tools of your role. Do without it, or report what it is needed for.';
  if (profile && tool.offeredTo?.(state.id, profile) === false) return 'is not one of your tools. Do without it.';
  return objections[tool.audience] || undefined;
}
