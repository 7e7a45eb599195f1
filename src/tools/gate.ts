// The approvals and checks that a model's call must pass before it has an effect on the user's machine.
import { cancelled } from '../engine/live-state';
import type { Purpose, Workplace } from '../engine/ports/team-for-members';
import { isAlwaysAllowed, type Permissions } from '../permissions/judge';
import { pauseIfLimitIsInvalid } from '../team/budget';
import { requestApproval } from '../team/members/approvals';
import type { Change } from '../team/model/change';
import type { ApprovalRequest } from '../team/model/events';
import { Refusal } from '../team/model/refusal';
import { isActive, known, memberOf, type Member, type OpenCall } from '../team/model/state';
import { waitsFor } from '../team/model/views';
import type { LastRead } from '../workspace/edits';
import type { Place } from '../workspace/paths';
import type { Call } from './tool';

type Request = Pick<ApprovalRequest, 'kind' | 'subject' | 'detail' | 'diff' | 'reach'> & { reason: string | undefined };
/** Returns the approval request under these permissions. It has no `reason` if they allow the call without asking. */
export type Judge = (permissions: Permissions) => Request;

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

/** Runs `start` as soon as the call may run, such as after a setup. */
type InTurn = <T>(start: () => Promise<T>) => Promise<T>;

/**
 * Runs `effect` once three things hold: the user has agreed if approval is needed, the team is not paused, and the
 * call's start is on disk, so that no crash can make it run twice. The call is judged by the settings at the moment it
 * starts, however long it has waited.
 */
export async function startWhenCleared<T>(
  call: Call,
  judge: Judge,
  effect: () => Promise<T>,
  inTurn: InTurn,
): Promise<T> {
  const { team, caller, signal } = call;
  const { member, open } = sessionOf(call);

  /** Asks the user if need be, and says whether the call could start now. */
  function review(change: Change): boolean {
    if (!member.openCalls.includes(open) || signal.aborted) throw cancelled();
    const settings = team.settings();
    pauseIfLimitIsInvalid(change, settings);
    const { reason, ...request } = judge(settings.permissions);
    // A request from before a restart is picked up again, and its answer holds even if the settings have changed.
    const { approval } = open;
    if (approval && approval.subject !== request.subject) throw targetChanged();
    if (approval?.answer?.allowed === false) {
      const why = approval.answer.reason;
      throw new Refusal('NOT_ALLOWED', `The user refused this${why ? `: ${why}` : '.'}`);
    }
    if (settings.invalidLimits?.length) return false;
    call.checkRights?.();
    if (reason !== undefined && !approval && !isAlwaysAllowed(settings, request.reach))
      requestApproval(change, { ...request, reason, member: caller, call: open.id });
    return !isAsking() && isActive(change.state);
  }
  const isAsking = (): boolean => open.approval !== undefined && open.approval.answer === undefined;
  const isRefused = (): boolean => open.approval?.answer?.allowed === false;

  function start(change: Change): boolean {
    const isClear = review(change);
    if (isClear && !open.started) change.emit({ type: 'call-started', member: member.name, call: open.id });
    return isClear;
  }

  async function runIfClear(): Promise<{ value: T } | undefined> {
    if (!(await team.commit(caller, start))) return undefined;
    // The member can be interrupted while the start is being stored.
    if (signal.aborted) throw cancelled();
    return { value: await effect() };
  }

  for (;;) {
    if (await team.commit(caller, review)) {
      const done = await inTurn(runIfClear);
      if (done) return done.value;
    }
    const mayGoOn = (): Promise<void> => team.until(() => isRefused() || (!isAsking() && isActive(team.state)), signal);
    const { pause } = team.state;
    if (!pause) await mayGoOn();
    else
      await team.activities.whileWaiting(member, waitsFor(pause), (begin) => {
        begin();
        return mayGoOn();
      });
  }
}

/** Like `startWhenCleared`, for a call that has nothing else to wait for. It resolves when the call may take effect. */
export const clearToStart = (call: Call, request: Request | Judge): Promise<void> =>
  startWhenCleared(
    call,
    typeof request === 'function' ? request : () => request,
    () => Promise.resolve(),
    (start) => start(),
  );

export const targetChanged = (): Refusal =>
  new Refusal(
    'STALE_REVISION',
    'The path has come to mean another file while this call waited. Look at it, then try again.',
  );
