// A team at a glance: for the head of its page, and for the list of teams.
import { explain } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { someOf } from '../../team/merging/remarks';
import { isPartlyApplied } from '../../team/merging/result';
import { isBusy, isReadyForFinalCheck } from '../../team/merging/state';
import { isTrialDue } from '../../team/merging/trial';
import { MODEL_HOST, USER } from '../../team/model/names';
import { amountText } from '../../team/model/spend';
import { inboxOf, isActive, isHosted, openGoal, type TeamState } from '../../team/model/state';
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
  if (state.result?.files)
    return { label: isPartlyApplied(state.result) ? 'partly applied' : 'not applied', icon: 'diff-multiple' };
  if (state.result?.undo) return { label: 'applied', icon: 'check-all', tone: 'good' };
  return isFinished(state) ? { label: 'finished', icon: 'check', tone: 'good' } : { label: 'idle', icon: 'circle' };
}

/** What the team has spent on all its goals. */
function totalSpend({ spending }: TeamState): string {
  const { cost = 0, requests = 0 } = spending.at(-1) ?? {};
  return cost > 0 ? `~${amountText('cost', cost)}` : amountText('requests', requests);
}

/** The budget restarts whenever the user writes to an idle team. If that has happened, the total is shown too. */
function spendOf(team: Team): string {
  const { state } = team;
  const hasRestarted = (state.spending.at(-1)?.requests ?? 0) > state.budget.used.requests;
  return [...budgetParts(team), ...(hasRestarted ? [`${totalSpend(state)} in all`] : [])].join(' · ');
}

export function listedTeam(team: Team): ListedTeam {
  const { id, name, createdAt } = team.state;
  return { id, name: oneLine(name), standing: standingOf(team), createdAt, spend: totalSpend(team.state) };
}

/**
 * The tab that the page opens on. A team that is led from outside has no goals or conversation, so it opens on the
 * columns.
 */
function homeOf(state: TeamState): PageTeam['home'] {
  if (isFinished(state)) return 'result';
  const [lead] = state.roster;
  return state.goals.length > 0 || (lead && isHosted(lead)) ? 'conversation' : 'columns';
}

/** Describes what Muster itself is doing. Such a step can take minutes, during which every member may be idle. */
function ownStepOf(team: Team): string | undefined {
  const { state } = team;
  if (!isActive(state) || team.whyReadOnly) return undefined;
  if (state.attempts?.comparison) return 'A judge is comparing the attempts';
  if (state.openReviews.size > 0) return 'A reviewer is reading the change';
  const commands = team.settings().projectCommands;
  if (isTrialDue(state) && (commands?.setup || commands?.check)) return 'Trying the setup and the check';
  if (state.verifying.size > 0) return `Merging and checking ${someOf([...state.verifying].map(({ id }) => id))}`;
  return isReadyForFinalCheck(state) ? 'Checking the whole change' : undefined;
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
    spend: spendOf(team),
    sandbox: sandboxCountText(team),
    needs: waitingFor(team).map(({ from, title }) => oneLine(from ? `${from} asks: ${title}` : title)),
    ownStep: ownStepOf(team),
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
