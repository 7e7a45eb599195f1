// A member as every view shows it: its colour, its icon, and what it is doing.
import type { Team } from '../engine/team';
import { colorOf } from '../team/members/colors';
import { isHosted, type Member, type TeamState } from '../team/model/state';
import type { MemberStatus, MemberView } from '../team/model/views';
import type { Person } from '../view-messages/page';
import { statusText } from './summaries';

/** The shape tells the status, because the colour tells the member. None moves. */
const ICONS: Record<MemberStatus, string> = {
  starting: 'circle-small',
  working: 'circle-filled',
  waiting: 'watch',
  idle: 'circle',
  failed: 'error',
  stopped: 'circle-slash',
};

export const personOf = (state: TeamState, name: string): Person => ({ name, color: colorOf(state, name) });

/** To the rules, a member that has asked the user and ended its turn is idle. To the user, it waits for them. */
export function shownView(team: Team, member: Member): MemberView {
  const view = team.viewOf(member);
  const hasAsked = view.status === 'idle' && team.state.questions.has(member.name) && !team.state.archived;
  return hasAsked ? { ...view, status: 'waiting', activity: 'your answer' } : view;
}

export const iconOf = (team: Team, member: Member): string =>
  isHosted(member) ? ICONS[shownView(team, member).status] : 'account';

/** A team that this window only reads stands as it was at its last event. */
export const nowFor = ({ whyReadOnly, state, env }: Team): number => (whyReadOnly ? state.changedAt : env.now());

/** Whether the views show a time that passes. */
export const isAnyoneBusy = ({ whyReadOnly, state }: Team): boolean =>
  !whyReadOnly && !state.pause && state.working.size > 0;

/** Coarse, so that a row is seldom redrawn: steps of five seconds, then minutes. */
export function elapsedText(ms: number): string | undefined {
  const minutes = Math.floor(ms / 60_000);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  if (minutes > 0) return `${minutes}m`;
  return ms < 5000 ? undefined : `${Math.floor(ms / 5000) * 5}s`;
}

/** As in "task-3 · 40s · run_command npm test". The time stands before what a narrow view would cut. */
export function doingText(team: Team, member: Member): string {
  if (!isHosted(member)) return 'led from outside';
  const view = shownView(team, member);
  const isTimed = isAnyoneBusy(team) && team.state.working.has(member);
  const elapsed = isTimed && elapsedText(team.env.now() - team.sinceOf(member));
  return [view.task, elapsed, statusText(view)].filter(Boolean).join(' · ');
}
