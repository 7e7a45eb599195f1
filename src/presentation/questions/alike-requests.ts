// Groups approval requests that the user can answer together.
import type { Approval, TeamState } from '../../team/model/state';
import type { Target } from '../command-ids';

export type Requests = [Approval, ...Approval[]];

/** The requests that a button answers. */
export const idsIn = ({ approval, alike = [] }: Target): string[] =>
  approval === undefined ? [] : [approval, ...alike];

export const subjectsOf = (requests: Approval[]): string[] => [...new Set(requests.map(({ subject }) => subject))];

/**
 * A key that is equal for requests with the same content, whichever member asks. All the hosts that one member asks for
 * count as one request.
 */
function likenessOf(waiting: Approval[], { id, member, kind, subject, reason, detail, diff, reach }: Approval): string {
  if (kind === 'plan' || diff) return id;
  if (kind !== 'host') return JSON.stringify([kind, reason, subject, detail, reach]);
  const hosts = waiting.filter((one) => one.kind === kind && one.member === member && one.reason === reason);
  return JSON.stringify([kind, reason, subjectsOf(hosts).sort()]);
}

/** All pending requests that are like this one, oldest first. */
export function alikeRequests({ approvals }: TeamState, request: Approval): Requests {
  const waiting = [...approvals.values()];
  const likeness = likenessOf(waiting, request);
  const [first = request, ...rest] = waiting.filter((one) => likenessOf(waiting, one) === likeness);
  return [first, ...rest];
}

export const isFirstOfAlike = (state: TeamState, request: Approval): boolean =>
  alikeRequests(state, request)[0] === request;
