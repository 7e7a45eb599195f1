// What stands between a model's call and its effect on the user's machine.
import { cancelled } from '../engine/team';
import { requestApproval } from '../team/approvals';
import type { ApprovalRequest } from '../team/events';
import { Refusal } from '../team/refusal';
import { isActive, known, memberOf, type Member, type OpenCall } from '../team/state';
import type { Sight } from '../workspace/edits';
import type { Place } from '../workspace/paths';
import type { Call } from './tool';

/** For tools that only a model session can call. */
const sessionOf = ({ team, caller, open }: Call): { member: Member; open: OpenCall } => ({
  member: memberOf(team.state, caller),
  open: known(open, 'the call'),
});

export const cwdOf = (call: Call): string => sessionOf(call).member.profile.cwd ?? '';
export const sightOf = (call: Call, { path }: Place): Sight | undefined => sessionOf(call).member.seenFiles.get(path);

/**
 * Waits for the user's answer if there is a `reason` to ask, and then for the team not to be paused.
 * A request from before a restart is picked up again, and its answer holds even if the settings have changed.
 */
export async function awaitClearance(
  call: Call,
  { reason, ...request }: Pick<ApprovalRequest, 'kind' | 'subject' | 'detail'> & { reason: string | undefined },
): Promise<void> {
  const { team, caller, signal } = call;
  const { member, open } = sessionOf(call);
  if (reason !== undefined && !open.approval) {
    await team.commit(caller, (change) => {
      if (!member.openCalls.includes(open)) throw cancelled();
      requestApproval(change, { ...request, reason, member: caller, call: open.id });
    });
  }
  await team.until(() => !open.approval || open.approval.answer !== undefined, signal);
  const answer = open.approval?.answer;
  if (answer?.allowed === false) {
    throw new Refusal('NOT_ALLOWED', `The user refused this${answer.reason ? `: ${answer.reason}` : '.'}`);
  }
  await team.until(() => isActive(team.state), signal);
}

/** Once this is durable the call is never made again, whatever crashes. */
export async function recordStart(call: Call): Promise<void> {
  const { member, open } = sessionOf(call);
  await call.team.commit(call.caller, (change) => {
    if (!member.openCalls.includes(open) || call.signal.aborted) throw cancelled();
    change.emit({ type: 'call-started', member: member.name, call: open.id });
  });
}
