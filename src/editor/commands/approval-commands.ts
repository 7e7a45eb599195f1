// Answering what waits for the user.
import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { answerApproval } from '../../team/approvals';
import { USER } from '../../team/names';
import { Refusal } from '../../team/refusal';
import type { Approval } from '../../team/state';
import type { Desk } from '../desk';
import type { Documents } from '../documents';
import { checkWritable } from '../steering';
import { oneLine, visible } from '../texts/plain';
import { answered, askText, choose } from './asking';
import type { Commands, Target } from './ids';

/** More than this does not fit a dialog, and opens in an editor beside it. */
const DIALOG_CHARS = 1000;
const DIALOG_LINES = 15;

export function approvalCommands(desk: Desk, documents: Documents): Commands {
  async function find(target: Target, title: string): Promise<{ team: Team; approval: Approval }> {
    const team = checkWritable(await desk.team(target.team));
    const { approvals } = team.state;
    if (target.approval === undefined) {
      const choices = [...approvals.values()].map((value) => ({
        label: value.subject,
        description: value.member,
        value,
      }));
      return { team, approval: await choose(title, choices, 'No request is waiting for approval.') };
    }
    const approval = approvals.get(target.approval);
    if (approval) return { team, approval };
    throw new Refusal('NOT_FOUND', 'That request no longer waits: it was answered, or its member was interrupted.');
  }

  const answer = (team: Team, { id }: Approval, allowed: boolean, reason?: string): Promise<void> =>
    team.commit(USER, (change) => answerApproval(change, id, allowed, reason));

  async function review(team: Team, approval: Approval): Promise<void> {
    const { id, member, kind, subject, reason, detail } = approval;
    const text = visible([subject, detail].filter(Boolean).join('\n\n'));
    const fits = text.length <= DIALOG_CHARS && text.split('\n').length <= DIALOG_LINES;
    const question = `Allow ${member} to ${kind === 'command' ? 'run this command' : 'make this edit'}?`;
    if (!fits) await documents.showText(`${team.id}/${id}.txt`, text);
    const options = fits ? { modal: true, detail: `${text}\n\n${visible(reason)}` } : {};
    const pressed = answered(
      await vscode.window.showWarningMessage(question, options, 'Allow', 'Refuse', 'Refuse with a Reason'),
    );
    const why =
      pressed === 'Refuse with a Reason'
        ? await askText({ title: `Tell ${member} why, or what to do instead` })
        : undefined;
    await answer(team, approval, pressed === 'Allow', why);
  }

  return {
    async 'muster.allow'(target) {
      const { team, approval } = await find(target, 'Allow Request');
      // A row shows one short line. Nothing is allowed on the strength of a part of it.
      const isShownWhole = oneLine(approval.subject) === approval.subject.trim();
      await (isShownWhole ? answer(team, approval, true) : review(team, approval));
    },
    async 'muster.refuse'(target) {
      const { team, approval } = await find(target, 'Refuse Request');
      await answer(team, approval, false, target.text);
    },
    async 'muster.reviewRequest'(target) {
      const { team, approval } = await find(target, 'Review Request');
      await review(team, approval);
    },
    async 'muster.dismissQuestion'({ team: id, member = '' }) {
      const team = checkWritable(await desk.team(id));
      await team.commit(USER, (change) => {
        if (change.state.questions.has(member)) change.emit({ type: 'question-dismissed', member });
      });
    },
  };
}
