import type { EventOf } from '../model/events';
import { MODEL_HOST, MUSTER } from '../model/names';
import { addSpend, type Spend } from '../model/spend';
import { memberOf, taskOf, type TeamState } from '../model/state';

/** A member's spend includes its subagents'. */
function charge(state: TeamState, { member, task }: { member: string; task?: string }, more: Partial<Spend>): void {
  addSpend(state.budget.used, more);
  if (task !== undefined) addSpend(taskOf(state, task).spend, more);
  for (let name = member; name !== MUSTER; name = memberOf(state, name).profile.parent ?? MUSTER) {
    addSpend(memberOf(state, name).spend, more);
  }
}

function noteTotal({ spending }: TeamState, { requests = 0, tokens = 0, cost = 0 }: Partial<Spend>, at: number): void {
  const last = spending.at(-1) ?? { at: -Infinity, requests: 0, tokens: 0, cost: 0 };
  const total = { requests: last.requests + requests, tokens: last.tokens + tokens, cost: last.cost + cost };
  if (at - last.at < 1000) Object.assign(last, total);
  else spending.push({ at, ...total });
}

/** A request that was cut off is never corrected, so its estimate is all that will be known of it. */
export function keepEstimate(state: TeamState, name: string, at: number): void {
  const member = memberOf(state, name);
  if (member.unsettled) noteTotal(state, member.unsettled, at);
  member.unsettled = undefined;
}

export function startRequest(state: TeamState, event: EventOf<'request-started'>, at: number): void {
  const { estimate } = event;
  const more = estimate
    ? { requests: 1, estimated: 1, unpriced: Number(estimate.cost === undefined), ...estimate }
    : { requests: 1, unmetered: 1 };
  charge(state, event, more);
  keepEstimate(state, event.member, at);
  const member = memberOf(state, event.member);
  // An agent reports a request only after making it, so its figures are added to the total at once.
  if (member.profile.host === MODEL_HOST) member.unsettled = estimate;
  noteTotal(state, member.unsettled ? { requests: 1 } : more, at);
}

export function endRequest(state: TeamState, event: EventOf<'request-ended'>, at: number): void {
  charge(state, event, { estimated: event.isExact ? -1 : 0, ...event.correction });
  const member = memberOf(state, event.member);
  const { tokens = 0, cost = 0 } = member.unsettled ?? {};
  member.unsettled = undefined;
  noteTotal(state, { tokens: tokens + event.correction.tokens, cost: cost + (event.correction.cost ?? 0) }, at);
}
