import { asRefusal } from '../engine/failures';
import { refusalFor } from '../engine/storage/access';
import type { Team } from '../engine/team';
import type { Teams } from '../engine/teams';
import { findAddress } from '../team/members/find-member';
import type { Origin } from '../team/model/events';
import { hasAuthority, LEAD, nameKey } from '../team/model/names';
import { failure, Refusal, type Result } from '../team/model/refusal';
import { isHosted } from '../team/model/state';
import { onlyReadsTeam, type Tool } from './tool';
import type { Toolbox } from './toolbox';

export interface CallOptions {
  /** A team's id. */
  team?: string;
  /** Who to act as: a member or `user`. The default is the lead. */
  as?: string;
  signal?: AbortSignal;
}

export type CallTool = (name: string, input?: unknown, options?: CallOptions) => Promise<Result>;

/** `callTool` for one kind of caller outside the team. Like any lead, it has one team at a time. */
export function outsideCaller(openTeams: () => Promise<Teams>, toolbox: Toolbox, origin: Origin): CallTool {
  /** Concurrent calls share this draft, so that they create only one team between them. */
  let draft: Team | undefined;
  let callsInFlight = 0;

  function teamFor(teams: Teams, tool: Tool, caller: string): Team {
    const own = teams.live().find(({ state }) => state.origin === origin);
    if (own) return own;
    const { current } = teams;
    // Chat's agent mode acts as the lead of whichever team it calls, so it may only read a team that already has its
    // own lead.
    const lead = current?.state.members.get(LEAD);
    const isOthers = origin === 'agent-mode' && lead !== undefined && isHosted(lead) && !onlyReadsTeam(tool);
    if (current && tool.name !== 'team_create' && !isOthers) return current;
    const mayDraft = hasAuthority(nameKey(caller)) && tool.needsNoTeam;
    if (!mayDraft) throw new Refusal('NO_TEAM', 'No team is live. Start one with team_create, or with @team in Chat.');
    if (!draft || draft.closed.aborted || draft.state.archived) draft = teams.draft('Subagents', origin);
    return draft;
  }

  return async (name, input, { team: id, as = LEAD, signal = new AbortController().signal } = {}) => {
    callsInFlight++;
    try {
      const tool = toolbox.get(name);
      if (!tool) {
        throw new Refusal(
          'UNKNOWN_TOOL',
          `There is no tool named ${JSON.stringify(name)}. See docs/reference/tools.md for the list.`,
        );
      }
      const teams = await openTeams();
      const team = id === undefined ? teamFor(teams, tool, as) : await teams.find(id);
      if (team.whyReadOnly && team.state.roster.length === 0) throw refusalFor(team.whyReadOnly);
      const byProgram = origin === 'call-tool';
      return await toolbox.call(name, input, { team, caller: findAddress(team.state, as), byProgram, signal });
    } catch (error) {
      return failure(asRefusal(error, toolbox.env.log, 'STORAGE'));
    } finally {
      // The draft is dropped, because a team stored from it later would have this call's time and would not sort as the
      // newest.
      if (--callsInFlight === 0) draft = undefined;
    }
  };
}
