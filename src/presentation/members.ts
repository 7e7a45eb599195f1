// A member as every view shows it: its colour, its icon, and what it is doing.
import type { Team } from '../engine/team';
import { colorOf } from '../team/members/colors';
import { isHosted, type Member, type TeamState } from '../team/model/state';
import type { MemberStatus, MemberView } from '../team/model/views';
import type { Person } from '../view-messages/page';
import { statusText } from './summaries';

/** Colour identifies the member, so the icon's shape has to show the status. None of these icons is animated. */
const ICONS: Record<MemberStatus, string> = {
  starting: 'circle-small',
  working: 'circle-filled',
  waiting: 'watch',
  idle: 'circle',
  failed: 'error',
  stopped: 'circle-slash',
};

export const personOf = (state: TeamState, name: string): Person => ({ name, color: colorOf(state, name) });

/**
 * The team's rules count a member as idle once it has asked a question and ended its turn. The views show it as waiting
 * for an answer.
 */
export function shownView(team: Team, member: Member): MemberView {
  const view = team.viewOf(member);
  const hasAsked = view.status === 'idle' && team.state.questions.has(member.name) && !team.state.archived;
  return hasAsked ? { ...view, status: 'waiting', activity: 'your answer' } : view;
}

export const iconOf = (team: Team, member: Member): string =>
  isHosted(member) ? ICONS[shownView(team, member).status] : 'account';

/** The time to show a team at. For a read-only team, that is the time of its last event. */
export const nowFor = ({ whyReadOnly, state, env }: Team): number => (whyReadOnly ? state.changedAt : env.now());

/** Whether the views show an elapsed time, and so have to be refreshed on a timer. */
export const isAnyoneBusy = ({ whyReadOnly, state }: Team): boolean =>
  !whyReadOnly && !state.pause && state.working.size > 0;

/** Rounds down to five seconds, and later to minutes, so that a row seldom needs redrawing. */
export function elapsedText(ms: number): string | undefined {
  const minutes = Math.floor(ms / 60_000);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  if (minutes > 0) return `${minutes}m`;
  return ms < 5000 ? undefined : `${Math.floor(ms / 5000) * 5}s`;
}

/**
 * As in "task-3 · 40s · run_command npm test". The time comes before the activity, because a narrow view cuts off the
 * end.
 */
export function doingText(team: Team, member: Member): string {
  if (!isHosted(member)) return 'led from outside';
  const view = shownView(team, member);
  const isTimed = isAnyoneBusy(team) && team.state.working.has(member);
  const elapsed = isTimed && elapsedText(team.env.now() - team.sinceOf(member));
  return [view.task, elapsed, statusText(view)].filter(Boolean).join(' · ');
}
