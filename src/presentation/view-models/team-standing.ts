// A team at a glance: for the head of its page, and for the list of teams.
import { explain } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { isBusy } from '../../team/merging/state';
import { MODEL_HOST, USER } from '../../team/model/names';
import { amountText } from '../../team/model/spend';
import { inboxOf, isHosted, openGoal, type TeamState } from '../../team/model/state';
import { teamView } from '../../team/model/views';
import type { ListedTeam, PageTeam, Standing } from '../../view-messages/team-page';
import { oneLine, visible } from '../plain';
import { waitingFor } from '../questions';
import { sandboxCountText } from '../sandboxing';
import { budgetParts } from '../spending';
import { progressOf } from '../summaries';

const isFinished = (state: TeamState): boolean => state.goals.length > 0 && !openGoal(state);

function standingOf(team: Team): Standing {
  const { state } = team;
  if (state.archived) return { label: 'archived', icon: 'archive' };
  if (state.pause) return { label: 'paused', icon: 'debug-pause', tone: 'doubtful' };
  if (waitingFor(team).length > 0) return { label: 'needs you', icon: 'bell-dot', tone: 'doubtful' };
  if (isBusy(state)) return { label: 'working', icon: 'play-circle' };
  if (state.result?.files) return { label: 'not applied', icon: 'diff-multiple' };
  if (state.result?.undo) return { label: 'applied', icon: 'check-all', tone: 'good' };
  return isFinished(state) ? { label: 'finished', icon: 'check', tone: 'good' } : { label: 'idle', icon: 'circle' };
}

export function listedTeam(team: Team): ListedTeam {
  const { id, name, createdAt, spending } = team.state;
  const { cost = 0, requests = 0 } = spending.at(-1) ?? {};
  const spend = cost > 0 ? `~${amountText('cost', cost)}` : amountText('requests', requests);
  return { id, name: oneLine(name), standing: standingOf(team), createdAt, spend };
}

/** A team that is led from outside has no goals, and so little to converse about. */
function homeOf(state: TeamState): PageTeam['home'] {
  if (isFinished(state)) return 'result';
  const [lead] = state.roster;
  return state.goals.length > 0 || (lead && isHosted(lead)) ? 'conversation' : 'columns';
}

export function pageTeam(team: Team): PageTeam {
  const { id, state, whyReadOnly } = team;
  // A journal that is damaged at its start has no lead.
  const [lead] = state.roster;
  const isHostedLead = lead !== undefined && isHosted(lead);
  return {
    id,
    name: oneLine(state.name),
    status: teamView(state).status,
    standing: standingOf(team),
    isWritable: !whyReadOnly,
    readOnly: whyReadOnly && visible(explain(whyReadOnly)),
    ...progressOf(state),
    spend: budgetParts(team).join(' · '),
    sandbox: sandboxCountText(team),
    needs: waitingFor(team).map(({ from, title }) => oneLine(from ? `${from} asks: ${title}` : title)),
    home: homeOf(state),
    next: !openGoal(state) && (isHostedLead || state.origin === 'user') ? 'goal' : 'message',
    lead: {
      name: lead?.name ?? '',
      isInTurn: isHostedLead && state.working.has(lead),
      isAgent: isHostedLead && lead.profile.host !== MODEL_HOST,
    },
    unread: whyReadOnly ? 0 : inboxOf(state, USER).queued.size,
  };
}
