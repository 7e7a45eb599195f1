// How a command, an edit, a tool's call or a plan is put to the user.
import { commandsIn } from '../../permissions/command-line';
import { titled } from '../../team/mail/notices';
import { holderOf, taskInHand } from '../../team/merging/state';
import type { Approval, TeamState } from '../../team/model/state';
import type { Question, Wording } from './question';

/** Of an edit. The diff editor has the rest. */
const QUOTED_LINES = 30;
const QUOTED_CHARS = 3000;

export const DEEDS = {
  command: { icon: 'terminal', wish: 'run a command', deed: 'run this command' },
  edit: { icon: 'edit', wish: 'change a file', deed: 'make this edit' },
  tool: { icon: 'tools', wish: 'call a tool', deed: 'call this tool' },
  host: { icon: 'globe', wish: 'reach a host', deed: 'reach this host' },
};

export const canAlwaysAllow = ({ reach }: Approval): boolean =>
  reach !== undefined && (!('line' in reach) || commandsIn(reach.line) !== undefined);

function startOf(detail: string): string {
  const start = detail.slice(0, QUOTED_CHARS).toWellFormed().split('\n', QUOTED_LINES).join('\n');
  return start.length < detail.length ? `${start}\n… There is more.` : start;
}

export function approvalWording(state: TeamState, approval: Approval): Wording {
  const { id, member, kind, subject, reason, detail, diff } = approval;
  const task = taskInHand(state, holderOf(state, member));
  const purpose = task ? ` for ${titled(task)}` : '';
  const common = { key: id, from: member, target: { approval: id } };
  if (kind === 'plan') {
    return {
      ...common,
      kind: 'approval plan',
      icon: 'checklist',
      title: `plan: ${subject}`,
      sentence: `${member} asks you to approve its plan${purpose}. ${reason}`,
      quote: detail,
      buttons: [
        { title: 'Approve', command: 'muster.allow' },
        { title: 'Reject…', command: 'muster.refuseWithReason' },
      ],
    };
  }
  const isRepeatable = canAlwaysAllow(approval);
  const buttons: (Question['buttons'][number] | false)[] = [
    { title: 'Allow', command: 'muster.allow' },
    isRepeatable && { title: 'Always Allow…', command: 'muster.alwaysAllow' },
    { title: 'Refuse', command: 'muster.refuse' },
    { title: diff ? 'Show Diff' : 'Review…', command: 'muster.reviewRequest' },
  ];
  return {
    ...common,
    kind: `approval ${kind}${isRepeatable ? ' repeatable' : ''}`,
    icon: DEEDS[kind].icon,
    title: subject,
    sentence: `${member} asks to ${DEEDS[kind].wish}${purpose}. ${reason}`,
    quote: kind === 'edit' && detail ? `${subject}\n${startOf(detail)}` : subject,
    buttons: buttons.filter((button) => button !== false),
  };
}
