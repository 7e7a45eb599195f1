// Answering what waits for the user.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { allowRequest, dismissQuestion, refuseRequest, releaseMember } from '../../app/user-actions/answers';
import type { Team } from '../../engine/team';
import { isPressed } from '../../presentation/click-token';
import type { Commands, Target } from '../../presentation/command-ids';
import { inWidget, oneLine, visible } from '../../presentation/plain';
import { canAlwaysAllow, DEEDS } from '../../presentation/questions/approvals';
import { findApproval } from '../../team/members/approvals';
import type { Approval } from '../../team/model/state';
import type { Documents } from '../views/documents';
import { askAlwaysAllow } from './consent-commands';
import { askAbout, askMember, askText, choose, confirmUnlessPressed } from './dialogs';

interface Request {
  team: Team;
  approval: Approval;
}

const allow = ({ team, approval }: Request): Promise<void> => allowRequest(team, approval.id);
const refuse = ({ team, approval }: Request, reason?: string): Promise<void> =>
  refuseRequest(team, approval.id, reason);

async function refuseWithReason(request: Request): Promise<void> {
  const reason = await askText({ title: `Tell ${request.approval.member} why, or what to do instead` });
  await refuse(request, reason);
}

export function approvalCommands(muster: Muster, documents: Documents): Commands {
  async function find(target: Target, title: string): Promise<Request> {
    const team = await muster.writable(target.team);
    if (target.approval !== undefined) return { team, approval: findApproval(team.state, target.approval) };
    const choices = [...team.state.approvals.values()].map((value) => ({
      label: value.subject,
      description: value.member,
      value,
    }));
    return { team, approval: await choose(title, choices, 'No request is waiting for approval.') };
  }

  async function allowFromNowOn({ team, approval }: Request): Promise<void> {
    await askAlwaysAllow(muster, findApproval(team.state, approval.id));
  }

  /** Shows all that is asked for, and gives the button that the user pressed. */
  async function present({ team, approval }: Request, buttons: string[]): Promise<string | undefined> {
    const { id, member, kind, subject, reason, detail, diff } = approval;
    if (kind === 'plan') {
      await documents.showText(`${team.id}/${id}/Plan of ${member}.md`, visible(detail ?? ''));
      return vscode.window.showWarningMessage(`Approve the plan of ${member}?`, ...buttons);
    }
    if (diff) {
      await documents.showDiff(`${team.id}/${id}`, diff, `${member} asks: ${oneLine(subject)}`);
      return vscode.window.showWarningMessage(inWidget(`Allow ${member} to make this edit? ${reason}`), ...buttons);
    }
    const question = `Allow ${member} to ${DEEDS[kind].deed}?`;
    const text = [subject, detail, reason].filter(Boolean).join('\n\n');
    return askAbout(documents, { question, text, path: `${team.id}/${id}.txt` }, buttons);
  }

  async function review(request: Request): Promise<void> {
    const answers: Record<string, () => Promise<void>> =
      request.approval.kind === 'plan'
        ? { Approve: () => allow(request), 'Reject with Feedback': () => refuseWithReason(request) }
        : {
            Allow: () => allow(request),
            ...(canAlwaysAllow(request.approval) && { 'Always Allow…': () => allowFromNowOn(request) }),
            Refuse: () => refuse(request),
            'Refuse with a Reason': () => refuseWithReason(request),
          };
    await answers[(await present(request, Object.keys(answers))) ?? '']?.();
  }

  return {
    async 'muster.allow'(target) {
      const request = await find(target, 'Allow Request');
      const { kind, subject } = request.approval;
      // A row shows one short line. No command is allowed on the strength of a part of it.
      const isShownWhole = kind === 'plan' || oneLine(subject) === subject.trim();
      await (isPressed(target) && isShownWhole ? allow(request) : review(request));
    },
    'muster.alwaysAllow': async (target) => allowFromNowOn(await find(target, 'Always Allow')),
    async 'muster.refuse'(target) {
      const request = await find(target, 'Refuse Request');
      await (isPressed(target) ? refuse(request) : review(request));
    },
    'muster.refuseWithReason': async (target) => refuseWithReason(await find(target, 'Refuse Request')),
    'muster.reviewRequest': async (target) => review(await find(target, 'Review Request')),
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
      await dismissQuestion(team, member);
    },
  };
}
