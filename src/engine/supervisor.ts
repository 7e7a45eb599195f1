// Keeps the members' sessions in step with the team's state.
import { pause } from '../team/budget';
import { finishJob } from '../team/members/jobs';
import { stopMember } from '../team/members/roster';
import { isBusy } from '../team/merging/state';
import type { Change } from '../team/model/change';
import type { TeamEvent } from '../team/model/events';
import { MUSTER } from '../team/model/names';
import { isActive, isGone, memberOf, type Member } from '../team/model/state';
import { updateCarriedSettings } from './carried-settings';
import type { Integration } from './integration';
import type { Environment } from './ports/environment';
import type { Session } from './ports/host';
import type { TeamForMembers } from './ports/team-for-members';
import { resumeAtResets } from './timed-resume';

type SupervisedTeam = TeamForMembers & { integration: Pick<Integration, 'start' | 'recover' | 'clear'> };

/** How to treat unfinished work. `resume` overrides `muster.resume`, and `detail` is the text for the pause. */
export interface Recovery {
  resume?: 'ask' | 'always';
  detail?: string;
}

const STOP_GRACE_MS = 10_000;

/** Runs a live team until it closes. Resolves once what the last owner left unfinished is dealt with. */
export async function supervise(
  team: SupervisedTeam,
  env: Pick<Environment, 'hosts' | 'settings' | 'now' | 'sleep' | 'runner'>,
  recovery: Recovery = {},
): Promise<void> {
  const { state } = team;
  const sessions = new Map<Member, Session>();
  let stopped: Promise<unknown> = Promise.resolve();

  function stop(session: Session | undefined): void {
    stopped = Promise.all([stopped, session?.stop().catch(team.logError)]);
  }

  function sessionOf(member: Member): Session | undefined {
    const { host } = member.profile;
    const session = sessions.get(member) ?? env.hosts.get(host)?.start(team, member);
    if (session) sessions.set(member, session);
    // The extension that adds the host may not have been activated yet.
    else
      team.activities.show(member, {
        status: 'waiting',
        text: `its host, ${host}, which no extension or setting provides`,
      });
    return session;
  }

  function deliver(): void {
    if (team.closed.aborted) return;
    for (const member of state.roster) {
      if (member.life === 'live' && env.hosts.get(member.profile.host)?.isResident) sessionOf(member);
    }
    if (!isActive(state)) return;
    for (const member of [...state.working]) if (member.life === 'live') sessionOf(member)?.deliver();
  }

  async function letGo(member: Member): Promise<void> {
    const done = new AbortController();
    await Promise.race([sessions.get(member)?.stop(), env.sleep(STOP_GRACE_MS, done.signal)]);
    done.abort();
    await team.commit(MUSTER, (change) => member.life === 'leaving' && stopMember(change, member));
  }

  function react(event: TeamEvent): void {
    if (!('member' in event)) return;
    const member = memberOf(state, event.member);
    const session = sessions.get(member);
    if (event.type === 'turn-ended' && event.interrupted && session)
      team.integration.noteStopping(member, session.interrupt());
    if (event.type === 'member-leaving') letGo(member).catch(team.logError);
    if (event.type === 'member-stopped') {
      stop(session);
      sessions.delete(member);
    }
  }

  team.onCommit((events) => {
    events.forEach(react);
    if (events.some(({ type }) => type === 'team-archived')) team.integration.clear(stopped);
    deliver();
  });
  team.integration.start();
  team.sandboxes.watch();
  const hostAdded = env.hosts.onAdd(deliver);
  team.closed.addEventListener('abort', () => {
    hostAdded.dispose();
    for (const session of sessions.values()) void session.interrupt();
  });
  await team.commit(MUSTER, (change) => {
    updateCarriedSettings(change, env);
    recover(change, { resume: env.settings().resume, ...recovery });
  });
  // The previous owner may have exited after recording a member's stop, but before ending its agent.
  for (const member of state.roster.filter(isGone)) {
    const host = env.hosts.get(member.profile.host);
    if (host?.isResident) stop(host.start(team, member));
  }
  if (state.archived) team.integration.clear(stopped);
  team.integration.recover();
  resumeAtResets(team, env);
  deliver();
}

function recover(change: Change, { resume, detail }: Recovery): void {
  const { state } = change;
  const leaving = state.roster.filter(({ life }) => life === 'leaving');
  const commands = [...state.runningJobs].filter(({ subagent }) => subagent === undefined);
  if (resume === 'ask' && (isBusy(state) || commands.length > 0)) pause(change, { cause: 'restart', detail });
  for (const member of leaving) stopMember(change, member);
  for (const job of commands) {
    finishJob(change, job, 'failed', 'Outcome unknown: Muster restarted while this command ran. It was not run again.');
  }
}
