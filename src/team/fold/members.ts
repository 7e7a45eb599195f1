import type { EventOf } from '../model/events';
import { holderOf } from '../merging/state';
import { nameKey } from '../model/names';
import { noSpend } from '../model/spend';
import { emptyInbox, inboxOf, memberOf, type Member, type TeamState } from '../model/state';
import { inheritance } from './context';
import { completeProfile } from './format-1';
import { replacePlan } from './work';

export function addMember(state: TeamState, { profile, forkOf }: EventOf<'member-added'>): void {
  const member: Member = {
    name: profile.name,
    profile: completeProfile(profile),
    life: 'live',
    turn: 0,
    reportOwed: null,
    awaiting: new Set(),
    waited: { mail: 0, changes: state.changes.length },
    subagents: [],
    transcript: [],
    context: forkOf === undefined ? [] : inheritance(memberOf(state, forkOf)),
    finishedEntries: 0,
    openCalls: [],
    seenFiles: new Map(),
    todos: [],
    spend: noSpend(),
    spans: [],
    chatter: { length: 0, with: profile.name },
    failures: new Map(),
    echo: { calls: '', times: 0 },
    notes: {},
  };
  state.members.set(nameKey(member.name), member);
  state.inboxes.set(member.name, emptyInbox());
  if (profile.parent === undefined) {
    state.roster.push(member);
    state.edition++;
  } else if (profile.judge) {
    state.judges.add(member);
  } else {
    memberOf(state, profile.parent).subagents.push(member);
  }
}

export function rejoinMember(state: TeamState, { profile }: EventOf<'member-reseated'>): void {
  const member = memberOf(state, profile.name);
  if (profile.host !== member.profile.host)
    Object.assign(member, { prompt: undefined, briefedOn: undefined, notes: {} });
  if (profile.model !== member.profile.model) member.fallback = member.overriddenDefault = undefined;
  member.profile = completeProfile(profile);
  member.life = 'live';
  member.error = undefined;
  member.rejoined = true;
  state.edition++;
}

export function moveMember(state: TeamState, event: EventOf<'member-moved'>): void {
  const { member: name, model, thinkingApplied, fallback, overrides } = event;
  const member = memberOf(state, name);
  member.profile = { ...member.profile, model, thinkingApplied };
  member.fallback = fallback && { ...fallback };
  member.overriddenDefault = overrides ?? member.overriddenDefault;
  member.retry = undefined;
}

export function addNotes(state: TeamState, { member: name, notes, afresh }: EventOf<'host-noted'>): void {
  const member = memberOf(state, name);
  member.notes = { ...(afresh ? {} : member.notes), ...notes };
}

export function stopMember(state: TeamState, event: EventOf<'member-stopped'>, by: string): void {
  const member = memberOf(state, event.member);
  member.life = event.error === undefined ? 'stopped' : 'failed';
  member.error = event.error;
  member.reportOwed = null;
  state.questions.delete(member.name);
  state.judges.delete(member);
  replacePlan(state, member, undefined);
  if (member.profile.parent !== undefined) return;
  state.edition++;
  state.changes.push({ kind: 'member', id: member.name, by });
}

export function startTurn(state: TeamState, event: EventOf<'turn-started'>): void {
  const member = memberOf(state, event.member);
  member.turn++;
  state.working.add(member);
  const worktree = state.worktrees.get(holderOf(state, member.name));
  if (worktree) worktree.isTouched = true;
}

export function endTurn(state: TeamState, event: EventOf<'turn-ended'>, by: string): void {
  const member = memberOf(state, event.member);
  member.lastTurn = { interrupted: event.interrupted, result: event.result };
  member.finishedEntries = member.transcript.length;
  member.hold = undefined;
  member.retry = undefined;
  member.failures.clear();
  member.echo.times = 0;
  state.working.delete(member);
  if (member.profile.parent === undefined) state.changes.push({ kind: 'member', id: member.name, by });
}

export function changeReportOwed(state: TeamState, event: EventOf<'duty-changed'>): void {
  const member = memberOf(state, event.member);
  member.reportOwed = event.duty;
  if (event.fresh) member.awaiting.clear();
}

export function endWait(state: TeamState, event: EventOf<'wait-ended'>): void {
  const member = memberOf(state, event.member);
  member.waited = { mail: inboxOf(state, member.name).all.length, changes: state.changes.length };
}
