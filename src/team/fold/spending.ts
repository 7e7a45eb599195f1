import type { EventOf } from '../model/events';
import { MUSTER } from '../model/names';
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

export function startRequest(state: TeamState, event: EventOf<'request-started'>, at: number): void {
  const { estimate } = event;
  const more = estimate
    ? { requests: 1, estimated: 1, unpriced: Number(estimate.cost === undefined), ...estimate }
    : { requests: 1, unmetered: 1 };
  charge(state, event, more);
  noteTotal(state, more, at);
}

export function endRequest(state: TeamState, event: EventOf<'request-ended'>, at: number): void {
  charge(state, event, { estimated: event.isExact ? -1 : 0, ...event.correction });
  noteTotal(state, event.correction, at);
}
