import type { EventOf } from '../events';
import { addSpend, type Spend } from '../spend';
import { memberOf, taskOf, type TeamState } from '../state';

/** A member's spend includes its subagents'. */
function charge(state: TeamState, { member, task }: { member: string; task?: string }, more: Partial<Spend>): void {
  addSpend(state.budget.used, more);
  if (task !== undefined) addSpend(taskOf(state, task).spend, more);
  for (let name: string | undefined = member; name !== undefined; name = memberOf(state, name).profile.parent) {
    addSpend(memberOf(state, name).spend, more);
  }
}

export function startRequest(state: TeamState, event: EventOf<'request-started'>): void {
  const { estimate } = event;
  const more = estimate
    ? { ...estimate, estimated: 1, unpriced: Number(estimate.cost === undefined) }
    : { unmetered: 1 };
  charge(state, event, { ...more, requests: 1 });
}

export function endRequest(state: TeamState, event: EventOf<'request-ended'>): void {
  charge(state, event, { ...event.correction, estimated: event.isExact ? -1 : 0 });
}
