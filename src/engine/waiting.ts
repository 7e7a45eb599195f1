// `wait_agent`: waiting until someone else changes the team, or until nobody can.
import { inboxOf, isHosted, type Member, type TeamState } from '../team/state';
import type { Team } from './team';

export interface TeamNews {
  kind: 'mail' | 'task' | 'member';
  id: string;
}

/** What others have changed since the member's last wait. Mail that it already has is no news. */
export function newsFor(state: TeamState, member: Member): TeamNews[] {
  const mail = inboxOf(state, member.name)
    .all.slice(member.waited.mail)
    .filter((message) => message.state === 'queued' && message.afterTurn !== member.turn)
    .map(({ id }): TeamNews => ({ kind: 'mail', id }));
  const others = state.changes
    .slice(member.waited.changes)
    .filter(({ kind, id, by }) => by !== member.name && !(kind === 'member' && id === member.name));
  return [...mail, ...new Map(others.map(({ kind, id }) => [`${kind} ${id}`, { kind, id }])).values()];
}

interface Waiter {
  member: Member;
  giveUp(): void;
}

const waitersByTeam = new WeakMap<Team, Set<Waiter>>();

export async function waitForNews(
  team: Team,
  member: Member,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<'news' | 'timeout' | 'no-progress'> {
  const { state } = team;
  const waiters = waitersByTeam.get(team) ?? new Set();
  waitersByTeam.set(team, waiters);
  const done = new AbortController();
  const ended = AbortSignal.any([signal, done.signal]);
  const waiter: Waiter = { member, giveUp: () => undefined };
  const stuck = new Promise<'no-progress'>((resolve) => (waiter.giveUp = () => resolve('no-progress')));

  function hasNews(): boolean {
    if (newsFor(state, member).length > 0) return true;
    if (!canProgress(state, [...waiters])) for (const other of waiters) other.giveUp();
    return false;
  }

  waiters.add(waiter);
  try {
    return await Promise.race([
      team.until(hasNews, ended).then(() => 'news' as const),
      team.env.sleep(timeoutMs, done.signal).then(() => 'timeout' as const),
      stuck,
    ]);
  } finally {
    waiters.delete(waiter);
    done.abort();
  }
}

function canProgress(state: TeamState, waiters: Waiter[]): boolean {
  const isStuck = (member: Member): boolean => waiters.some((waiter) => waiter.member === member);
  return (
    state.runningJobs.size > 0 ||
    [...state.working].some((member) => isHosted(member) && !isStuck(member)) ||
    waiters.some(({ member }) => newsFor(state, member).length > 0)
  );
}
