// Answering what waits for the user.
import type { Muster } from '../../app';
import { allowRequest, dismissQuestion, refuseRequest, releaseMember } from '../../app/user-actions/answers';
import type { Team } from '../../engine/team';
import { isPressed } from '../../presentation/click-token';
import type { Commands, Target } from '../../presentation/command-ids';
import { visible } from '../../presentation/plain';
import { idsIn, subjectsOf, type Requests } from '../../presentation/questions/alike-requests';
import { canAlwaysAllow, fitsOneLine } from '../../presentation/questions/approvals';
import { findApprovals } from '../../team/members/approvals';
import type { Approval } from '../../team/model/state';
import type { Documents } from '../views/documents';
import { pickHosts, presentRequests } from '../views/request-prompts';
import { askAlwaysAllow } from './consent-commands';
import { answered, askMember, askText, choose, confirmUnlessPressed } from './dialogs';

/** Requests that get one answer. */
interface Asked {
  team: Team;
  requests: Requests;
}

const idsOf = (requests: Approval[]): string[] => requests.map(({ id }) => id);
const allow = ({ team, requests }: Asked): Promise<void> => allowRequest(team, idsOf(requests));
const refuse = ({ team, requests }: Asked, reason?: string): Promise<void> =>
  refuseRequest(team, idsOf(requests), reason);

async function refuseWithReason(asked: Asked): Promise<void> {
  const reason = await askText({ title: `Tell ${asked.requests[0].member} why, or what to do instead` });
  await refuse(asked, reason);
}

async function refuseSomeHosts({ team, requests }: Asked): Promise<void> {
  const hosts = answered(await pickHosts(team, requests));
  if (hosts.length > 0) await refuseRequest(team, idsOf(requests.filter(({ subject }) => hosts.includes(subject))));
}

/**
 * Whether the user has seen the whole request. A row in the tree shows only one short line, which may not be enough to
 * approve it.
 */
const isSeen = (target: Target, { requests }: Asked): boolean =>
  isPressed(target) && (target.isShownWhole === true || fitsOneLine(requests));

export function approvalCommands(muster: Muster, documents: Documents): Commands {
  async function find(target: Target, title: string): Promise<Asked> {
    const team = await muster.writable(target.team);
    if (target.approval !== undefined) {
      const requests = findApprovals(team.state, idsIn(target));
      // A dialog can show several requests only if they are alike, so only Muster's own buttons may name more than one.
      return { team, requests: isPressed(target) ? requests : [requests[0]] };
    }
    const choices = [...team.state.approvals.values()].map((value) => ({
      label: value.subject,
      description: value.member,
      value,
    }));
    return { team, requests: [await choose(title, choices, 'No request is waiting for approval.')] };
  }

  const allowFromNowOn = ({ team, requests }: Asked, seen: boolean): Promise<void> =>
    askAlwaysAllow(muster, findApprovals(team.state, idsOf(requests)), { seen });

  async function review(asked: Asked): Promise<void> {
    const { team, requests } = asked;
    const [{ kind }] = requests;
    const always = kind === 'host' ? 'Always Allow' : 'Always Allow…';
    const answers: Record<string, () => Promise<void>> =
      kind === 'plan'
        ? { Approve: () => allow(asked), 'Reject with Feedback': () => refuseWithReason(asked) }
        : {
            Allow: () => allow(asked),
            ...(requests.every(canAlwaysAllow) && { [always]: () => allowFromNowOn(asked, true) }),
            Refuse: () => refuse(asked),
            ...(kind !== 'host' && { 'Refuse with a Reason': () => refuseWithReason(asked) }),
          };
    await answers[(await presentRequests(documents, team, requests, Object.keys(answers))) ?? '']?.();
  }

  return {
    async 'muster.allow'(target) {
      const asked = await find(target, 'Allow Request');
      await (isSeen(target, asked) ? allow(asked) : review(asked));
    },
    async 'muster.alwaysAllow'(target) {
      const asked = await find(target, 'Always Allow');
      await allowFromNowOn(asked, isSeen(target, asked));
    },
    async 'muster.refuse'(target) {
      const asked = await find(target, 'Refuse Request');
      await (isPressed(target) ? refuse(asked) : review(asked));
    },
    'muster.refuseWithReason': async (target) => refuseWithReason(await find(target, 'Refuse Request')),
    async 'muster.reviewRequest'(target) {
      const asked = await find(target, 'Review Request');
      await (subjectsOf(asked.requests).length > 1 ? refuseSomeHosts(asked) : review(asked));
    },
    async 'muster.releaseMember'(target) {
      const team = await muster.writable(target.team);
      const member = await askMember(team, target, 'Let It Go On', ({ hold }) => hold !== undefined);
      await confirmUnlessPressed(target, `Let ${member.name} go on?`, visible(member.hold ?? ''), 'Let It Go On');
      await releaseMember(team, member.name);
    },
    async 'muster.dismissQuestion'(target) {
      const { member = '' } = target;
      const team = await muster.writable(target.team);
      await confirmUnlessPressed(target, `Dismiss the question of ${member}?`, 'It gets no answer.', 'Dismiss');
      await dismissQuestion(team, member, target.question);
    },
  };
}
