import { closeHostRequests, findHostRequest, requestHosts, type HostAsker } from '../../team/members/host-requests';
import { MUSTER } from '../../team/model/names';
import type { Approval } from '../../team/model/state';
import { isHostAmong } from '../../workspace/hosts';
import type { LiveState } from '../live-state';
import type { Settings } from '../ports/settings';

/**
 * Returns the `hosts` that may be reached: those that are always allowed, and those that the user approves. An answer
 * applies to this asker until `over` aborts. The caller must abort it when its command or call ends, which also
 * withdraws any unanswered request and counts it as refused.
 */
export async function askAboutHosts(
  team: LiveState,
  { allowedHosts }: Pick<Settings, 'allowedHosts'>,
  asker: HostAsker,
  hosts: string[],
  over: AbortSignal,
): Promise<string[]> {
  const listed = asker.whyAlwaysAsks === undefined ? hosts.filter((host) => isHostAmong(host, allowedHosts)) : [];
  const asked = hosts.filter((host) => !listed.includes(host));
  if (asked.length === 0 || over.aborted) return listed;
  const requestFor = (host: string): Approval | undefined => findHostRequest(team.state, asker, host);
  const isOwn = (request: Approval): boolean => asked.some((host) => requestFor(host) === request);
  over.addEventListener('abort', () => {
    team.commit(MUSTER, (change) => closeHostRequests(change, isOwn)).catch(team.logError);
  });

  const answers = new Map<string, boolean>();
  let open = asked;
  const isWaiting = (host: string): boolean => requestFor(host) !== undefined && !requestFor(host)?.answer;
  try {
    // Another command of the same asker's may close a request that this one still waits for.
    while (open.length > 0) {
      await team.commit(MUSTER, (change) => over.aborted || requestHosts(change, asker, open));
      over.throwIfAborted();
      await team.until(() => !open.every(isWaiting), over);
      for (const host of open) {
        const answer = requestFor(host)?.answer;
        if (answer) answers.set(host, answer.allowed);
      }
      open = open.filter((host) => !answers.has(host));
    }
  } catch (error) {
    if (!AbortSignal.any([over, team.closed]).aborted) throw error;
  }
  return hosts.filter((host) => listed.includes(host) || answers.get(host));
}
