// The wording of a request to approve a command, an edit, a tool call, a network host or a plan.
import { commandsIn } from '../../permissions/command-line';
import { titled } from '../../team/mail/notices';
import { holderOf, taskInHand } from '../../team/merging/state';
import { MUSTER } from '../../team/model/names';
import type { Approval, TeamState } from '../../team/model/state';
import { excerpt } from '../../team/model/text';
import { count, oneLine } from '../plain';
import { alikeRequests, subjectsOf, type Requests } from './alike-requests';
import type { Question, Wording } from './question';

/** How much of an edit is quoted. The diff editor shows the rest. */
const QUOTED_LINES = 30;
const QUOTED_CHARS = 3000;

const DEEDS = {
  command: { icon: 'terminal', wish: 'run a command', deed: 'run this command' },
  edit: { icon: 'edit', wish: 'change a file', deed: 'make this edit' },
  tool: { icon: 'tools', wish: 'call a tool', deed: 'call this tool' },
  host: { icon: 'globe', wish: 'reach a host', deed: 'reach this host' },
  plan: { icon: 'checklist', wish: 'go ahead with its plan', deed: 'go ahead with this plan' },
};

/**
 * Invisible characters, and characters that look like a space or a line break but that a shell does not treat as one.
 */
const MISLEADING = /(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Escapes more than `visible` does, which keeps the invisible characters that some writing systems need. */
const spelledOut = (text: string): string =>
  text.replace(MISLEADING, (char) => `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`);

export const canAlwaysAllow = ({ reach }: Approval): boolean =>
  reach !== undefined && (!('line' in reach) || commandsIn(reach.line) !== undefined);

const askersOf = (requests: Requests): string[] => [
  ...new Set(requests.map(({ member }) => (member === MUSTER ? 'Muster' : member))),
];
const whoAsks = (requests: Requests): string => new Intl.ListFormat('en').format(askersOf(requests));

const titleOf = (requests: Requests): string => spelledOut(subjectsOf(requests).join(', '));

/** The full text of the requests, with invisible characters escaped. */
export function wholeText(requests: Requests): string {
  const [{ kind, detail }] = requests;
  const subjects = subjectsOf(requests).map(spelledOut);
  return (kind === 'host' || !detail ? subjects : [...subjects, detail]).join('\n');
}

/** Whether a row in the tree is long enough to show everything that the user needs in order to answer. */
export function fitsOneLine(requests: Requests): boolean {
  const title = titleOf(requests);
  return requests[0].kind === 'plan' || oneLine(title) === title.trim();
}

export function allowQuestion(requests: Requests): string {
  const { length } = subjectsOf(requests);
  return `Allow ${whoAsks(requests)} to ${length > 1 ? `reach these ${length} hosts` : DEEDS[requests[0].kind].deed}?`;
}

/** As in "ann and bob ask to run a command". */
function wishText(requests: Requests): string {
  const { length } = subjectsOf(requests);
  const wish = length > 1 ? `reach ${count(length, 'host')}` : DEEDS[requests[0].kind].wish;
  return `${whoAsks(requests)} ${askersOf(requests).length > 1 ? 'ask' : 'asks'} to ${wish}`;
}

function startOf(detail: string): string {
  const start = detail.slice(0, QUOTED_CHARS).toWellFormed().split('\n', QUOTED_LINES).join('\n');
  return start.length < detail.length ? `${start}\n… There is more.` : start;
}

function purposeOf(state: TeamState, { member, kind, detail }: Approval, isAlone: boolean): string {
  if (kind === 'host') return detail ? ` for "${excerpt(detail, 80)}"` : '';
  const task = isAlone && taskInHand(state, holderOf(state, member));
  return task ? ` for ${titled(task)}` : '';
}

function buttonsFor(requests: Requests): Question['buttons'] {
  const [{ kind, diff }] = requests;
  const allowing: (Question['buttons'][number] | false)[] = [
    { title: kind === 'host' ? 'Allow Once' : 'Allow', command: 'muster.allow' },
    requests.every(canAlwaysAllow) && {
      title: kind === 'host' ? 'Always Allow' : 'Always Allow…',
      command: 'muster.alwaysAllow',
    },
  ];
  // The setup and the check run many times and would ask each time, so Always Allow comes first for them.
  if (requests.every(({ member }) => member === MUSTER)) allowing.reverse();
  const buttons: typeof allowing = [
    ...allowing,
    { title: 'Refuse', command: 'muster.refuse' },
    kind === 'host'
      ? subjectsOf(requests).length > 1 && { title: 'Refuse Some…', command: 'muster.reviewRequest' }
      : { title: diff ? 'Show Diff' : 'Review…', command: 'muster.reviewRequest' },
  ];
  return buttons.filter((button) => button !== false);
}

/**
 * The question also covers all similar requests. Its key changes when they do, so a click never answers a request that
 * was not shown.
 */
export function approvalWording(state: TeamState, approval: Approval): Wording {
  const requests = alikeRequests(state, approval);
  const [first, ...others] = requests;
  const { id, member, kind, subject, reason, detail } = first;
  const isAlone = askersOf(requests).length === 1;
  const purpose = purposeOf(state, first, isAlone);
  const common = {
    key: requests.map((one) => one.id).join('+'),
    icon: DEEDS[kind].icon,
    ...(isAlone && member !== MUSTER
      ? { from: member }
      : { description: `${whoAsks(requests)} ${isAlone ? 'asks' : 'ask'}` }),
    target: { approval: id, ...(others.length > 0 && { alike: others.map((one) => one.id) }) },
  };
  if (kind === 'plan') {
    return {
      ...common,
      kind: 'approval plan',
      title: `plan: ${subject}`,
      sentence: `${member} asks you to approve its plan${purpose}. ${reason}`,
      quote: detail,
      buttons: [
        { title: 'Approve', command: 'muster.allow' },
        { title: 'Reject…', command: 'muster.refuseWithReason' },
      ],
    };
  }
  return {
    ...common,
    kind: `approval ${kind}${requests.every(canAlwaysAllow) ? ' repeatable' : ''}`,
    title: titleOf(requests),
    brief: wishText(requests),
    sentence: `${wishText(requests)}${purpose}. ${reason}`,
    quote: kind === 'edit' && detail ? `${spelledOut(subject)}\n${startOf(detail)}` : wholeText(requests),
    buttons: buttonsFor(requests),
  };
}
