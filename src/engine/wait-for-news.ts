// `wait_agent`: waiting until someone else changes the team, or until nobody can.
import { isReadyForFinalCheck, uncollected } from '../team/merging/state';
import { holdsUpQueue } from '../team/merging/trial';
import type { Change } from '../team/model/change';
import { nameKey } from '../team/model/names';
import { inboxOf, isHosted, memberOf, type Member, type OpenCall, type TeamState } from '../team/model/state';
import type { LiveState } from './live-state';
import type { Environment } from './ports/environment';

export interface TeamNews {
  kind: 'mail' | 'task' | 'member';
  id: string;
}

export interface Watcher {
  /** A member's name or `user`. */
  name: string;
  /**
   * False for the user, and for a caller that only uses a member's name. Their waits do not change the member's state.
   */
  isMember: boolean;
  /** Set for a model session. Each wait costs it a request, so a wait does not time out while only the user can act. */
  isSession?: boolean;
}

interface Waiter extends Watcher {
  giveUp(): void;
}

interface Watch {
  waiters: Set<Waiter>;
  /** How much news each watcher that is not a member has been given. A member's position is in the journal. */
  places: Map<string, Member['waited']>;
}

const watches = new WeakMap<LiveState, Watch>();

function watchOf(team: LiveState): Watch {
  const watch = watches.get(team) ?? { waiters: new Set(), places: new Map() };
  watches.set(team, watch);
  return watch;
}

/** What others have changed since the last wait. Mail that has been received is no news. */
function newsFor(team: LiveState, { name, isMember }: Watcher): TeamNews[] {
  const { state } = team;
  const member = state.members.get(nameKey(name));
  const place = (isMember ? undefined : watchOf(team).places.get(name)) ?? member?.waited ?? { mail: 0, changes: 0 };
  const mail = inboxOf(state, name)
    .all.slice(place.mail)
    .filter((message) => message.state === 'queued' && (!member || message.afterTurn !== member.turn))
    .map(({ id }): TeamNews => ({ kind: 'mail', id }));
  const others = state.changes
    .slice(place.changes)
    .filter(({ kind, id, by }) => by !== name && !(kind === 'member' && id === name));
  return [...mail, ...new Map(others.map(({ kind, id }) => [`${kind} ${id}`, { kind, id }])).values()];
}

/** Gives the news, which the watcher's next wait then leaves out. */
export function takeNews(change: Change, team: LiveState, watcher: Watcher): TeamNews[] {
  const { state } = change;
  const { name } = watcher;
  const news = newsFor(team, watcher);
  if (!watcher.isMember) {
    watchOf(team).places.set(name, { mail: inboxOf(state, name).all.length, changes: state.changes.length });
  } else if (news.length > 0) {
    change.emit({ type: 'wait-ended', member: name });
  }
  return news;
}

export async function waitForNews(
  env: Pick<Environment, 'sleep'>,
  team: LiveState,
  watcher: Watcher,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<'news' | 'timeout' | 'no-progress'> {
  const { waiters } = watchOf(team);
  const done = new AbortController();
  const ended = AbortSignal.any([signal, done.signal]);
  const waiter: Waiter = { ...watcher, giveUp: () => undefined };
  const stuck = new Promise<'no-progress'>((resolve) => (waiter.giveUp = () => resolve('no-progress')));

  function hasNews(): boolean {
    if (newsFor(team, waiter).length > 0) return true;
    const blocked = [...waiters].filter((other) => other.isMember && newsFor(team, other).length === 0);
    if (!canProgress(team.state, blocked)) for (const other of waiters) other.giveUp();
    return false;
  }

  async function timeOut(): Promise<'timeout'> {
    await env.sleep(timeoutMs, done.signal);
    if (watcher.isSession) await team.until(() => !waitsOnlyForUser(team.state), ended);
    return 'timeout';
  }

  waiters.add(waiter);
  try {
    return await Promise.race([team.until(hasNews, ended).then(() => 'news' as const), timeOut(), stuck]);
  } finally {
    waiters.delete(waiter);
    done.abort();
  }
}

/**
 * Whether only the user can move the team on: every working member is waiting for an approval or for the team, and the
 * merge queue, if it has tasks, is waiting for the user.
 */
function waitsOnlyForUser(state: TeamState): boolean {
  const calls = [...state.working].map(({ openCalls: [call] }) => call);
  const isAsking = (call: OpenCall | undefined): boolean => call?.approval !== undefined && !call.approval.answer;
  const isWaiting = (call: OpenCall | undefined): boolean => call?.kind === 'wait' || call?.job !== undefined;
  const isUserAsked = state.verifying.size > 0 ? holdsUpQueue(state) : calls.some(isAsking);
  return isUserAsked && calls.every((call) => isAsking(call) || isWaiting(call));
}

function canProgress(state: TeamState, blocked: Watcher[]): boolean {
  const members = blocked.map(({ name }) => memberOf(state, name));
  return (
    state.runningJobs.size + state.verifying.size + uncollected(state).length > 0 ||
    isReadyForFinalCheck(state) ||
    [...state.working].some((member) => isHosted(member) && member.hold === undefined && !members.includes(member))
  );
}
