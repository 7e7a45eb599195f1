import { refusalFor } from '../engine/storage/access';
import type { Team } from '../engine/team';
import type { Teams } from '../engine/teams';
import { findAddress } from '../team/members/find-member';
import type { Origin } from '../team/model/events';
import { hasAuthority, LEAD, nameKey } from '../team/model/names';
import { failure, messageOf, Refusal, type Result } from '../team/model/refusal';
import { isHosted } from '../team/model/state';
import { canonicalName } from './synonyms';
import type { Toolbox } from './toolbox';

export interface CallOptions {
  /** A team's id. */
  team?: string;
  /** Who to act as: a member or `user`. The default is the lead. */
  as?: string;
  signal?: AbortSignal;
}

export type CallTool = (name: string, input?: unknown, options?: CallOptions) => Promise<Result>;

/** The tools that start a team where there is none. */
const FOUNDING = ['team_create', 'subagent', 'subagent_fork'];
/** These need a team only for its environment, and store none. */
const TEAMLESS = ['resolve_model', 'list_roles'];

/** `callTool` for one kind of caller outside the team. Like any lead, it has one team at a time. */
export function outsideCaller(openTeams: () => Promise<Teams>, toolbox: Toolbox, origin: Origin): CallTool {
  /** Shared by concurrent calls, so that they found one team between them. */
  let draft: Team | undefined;
  let callsInFlight = 0;

  function teamFor(teams: Teams, tool: string, caller: string): Team {
    const own = teams.live().find(({ state }) => state.origin === origin);
    if (own) return own;
    const { current } = teams;
    // Agent mode believes that it leads whichever team it acts on, so it may only look at one that has a lead of its own.
    const lead = current?.state.members.get(LEAD);
    const isOthers = origin === 'agent-mode' && lead !== undefined && isHosted(lead) && !toolbox.get(tool)?.reads;
    if (current && tool !== 'team_create' && !isOthers) return current;
    const mayDraft = hasAuthority(nameKey(caller)) && [...FOUNDING, ...TEAMLESS].includes(tool);
    if (!mayDraft) throw new Refusal('NO_TEAM', 'No team is live. Start one with team_create, or with @team in Chat.');
    if (!draft || draft.closed.aborted || draft.state.archived) draft = teams.draft('Subagents', origin);
    return draft;
  }

  return async (name, input, { team: id, as = LEAD, signal = new AbortController().signal } = {}) => {
    callsInFlight++;
    try {
      if (!toolbox.get(name)) {
        throw new Refusal(
          'UNKNOWN_TOOL',
          `There is no tool named ${JSON.stringify(name)}. See docs/tools.md for the list.`,
        );
      }
      const teams = await openTeams();
      const team = id === undefined ? teamFor(teams, canonicalName(name), as) : await teams.find(id);
      if (team.whyReadOnly && team.state.roster.length === 0) throw refusalFor(team.whyReadOnly);
      return await toolbox.call(name, input, { team, caller: findAddress(team.state, as), signal });
    } catch (error) {
      return failure(error instanceof Refusal ? error : new Refusal('STORAGE', messageOf(error)));
    } finally {
      // A draft that is kept for later would be stored with the age of the call that made it, and not be the newest team.
      if (--callsInFlight === 0) draft = undefined;
    }
  };
}
