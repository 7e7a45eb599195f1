// What stands between a model's call and its effect on the user's machine.
import { cancelled } from '../engine/live-state';
import type { Purpose, Workplace } from '../engine/ports/team-for-members';
import { isAlwaysAllowed } from '../permissions/judge';
import { requestApproval } from '../team/members/approvals';
import type { Decision } from '../team/model/change';
import type { ApprovalRequest } from '../team/model/events';
import { Refusal } from '../team/model/refusal';
import { isActive, known, memberOf, type Member, type OpenCall } from '../team/model/state';
import type { LastRead } from '../workspace/edits';
import type { Place } from '../workspace/paths';
import type { Call } from './tool';

type Request = Pick<ApprovalRequest, 'kind' | 'subject' | 'detail' | 'diff' | 'reach'> & { reason: string | undefined };

/** For tools that only a model session can call. */
const sessionOf = ({ team, caller, open }: Call): { member: Member; open: OpenCall } => ({
  member: memberOf(team.state, caller),
  open: known(open, 'the call'),
});

/** The caller's workplace, and its `cwd` relative to that. */
export async function workplaceOf(call: Call, purpose: Purpose): Promise<Workplace & { cwd: string }> {
  const { member } = sessionOf(call);
  return { ...(await call.team.integration.enter(member, purpose, call.signal)), cwd: member.profile.cwd ?? '' };
}

export const lastReadOf = (call: Call, { path }: Place): LastRead | undefined =>
  sessionOf(call).member.seenFiles.get(path);

/**
 * Resolves when the call may take effect: the user has agreed if there is a `reason` to ask, the team is not paused,
 * and the start is durable, so that the call is never made again, whatever crashes.
 */
export async function clearToStart(call: Call, request: Request): Promise<void> {
  const { team, caller, signal } = call;
  const { member, open } = sessionOf(call);
  const commit = <T>(decide: Decision<T>): Promise<T> =>
    team.commit(caller, (change) => {
      if (!member.openCalls.includes(open) || signal.aborted) throw cancelled();
      return decide(change);
    });

  const { reason } = request;
  if (reason !== undefined && !open.approval && !isAlwaysAllowed(call.env.settings(), request.reach)) {
    await commit((change) => requestApproval(change, { ...request, reason, member: caller, call: open.id }));
  }
  // A request from before a restart is picked up again, and its answer holds even if the settings have changed.
  const { approval } = open;
  if (approval) {
    if (approval.subject !== request.subject) throw targetChanged();
    await team.until(() => approval.answer !== undefined, signal);
    const { allowed, reason: why } = known(approval.answer, 'the answer');
    if (!allowed) throw new Refusal('NOT_ALLOWED', `The user refused this${why ? `: ${why}` : '.'}`);
  }
  while (!open.started) {
    await team.until(() => isActive(team.state), signal);
    await commit((change) => {
      if (isActive(change.state)) change.emit({ type: 'call-started', member: member.name, call: open.id });
    });
  }
}

export const targetChanged = (): Refusal =>
  new Refusal(
    'STALE_REVISION',
    'The path has come to mean another file while this call waited. Look at it, then try again.',
  );
