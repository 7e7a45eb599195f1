// Requests to reach a host. Each is for one host, and its answer holds until the request is closed.
import type { Change } from '../model/change';
import type { Approval, TeamState } from '../model/state';
import { requestApproval } from './approvals';

export interface HostAsker {
  /** A member's name, or `muster` for the setup, the check and hooks. */
  member: string;
  /** The command or the address that needs the hosts. */
  purpose: string;
  /** If set, "always allow" does not apply to this request, and the user is shown this reason. */
  whyAlwaysAsks?: string;
}

const WHY = 'If you allow a host, any file that the team can read could be sent to it.';

/**
 * Also finds a request from before a restart, whose command is now being run again. An earlier release may have stored
 * that request with another wording of the usual reason.
 */
export const findHostRequest = (state: TeamState, asker: HostAsker, host: string): Approval | undefined =>
  [...state.hostRequests.values()].find(
    ({ member, subject, reason, reach }) =>
      member === asker.member && subject === host && (reach ? undefined : reason) === asker.whyAlwaysAsks,
  );

export function requestHosts(change: Change, asker: HostAsker, hosts: string[]): void {
  const { member, purpose, whyAlwaysAsks } = asker;
  for (const host of hosts) {
    if (findHostRequest(change.state, asker, host)) continue;
    const reach = whyAlwaysAsks === undefined ? { host } : undefined;
    requestApproval(change, {
      kind: 'host',
      member,
      subject: host,
      detail: purpose,
      reason: whyAlwaysAsks ?? WHY,
      reach,
    });
  }
}

/** Closes the matching requests. Any that are unanswered leave the user's queue. */
export function closeHostRequests(change: Change, isOver: (request: Approval) => boolean): void {
  const ids = [...change.state.hostRequests.values()].filter(isOver).map(({ id }) => id);
  if (ids.length > 0) change.emit({ type: 'host-requests-closed', ids });
}

export const waitingHostsOf = ({ hostRequests }: TeamState, member: string): string[] =>
  [...hostRequests.values()].flatMap((one) => (one.member === member && !one.answer ? [one.subject] : []));
