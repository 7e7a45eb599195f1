import type { Change } from '../model/change';
import { clearReportOwed, noteReport } from './report-owed';
import { notify, post } from '../mail/mailbox';
import { LEAD, USER } from '../model/names';
import { reminder, silentAfterReminder } from '../mail/notices';
import {
  isGone,
  isHosted,
  isTalkingToUser,
  jobsOf,
  leadOf,
  memberOf,
  tasksHeldBy,
  waitingPlan,
  type Member,
  type Message,
  type TeamState,
} from '../model/state';

/** At the end of a teammate's turn: forwards unreported closing text; failing that, reminds once; then tells the lead. */
export function collectReport(change: Change, member: Member, closingText: string): void {
  const { state } = change;
  const { name } = member;
  // The answer to its plan will wake it, and until then it has nothing to report.
  if (waitingPlan(member)) return;
  const held = tasksHeldBy(state, name).filter(({ status }) => status === 'in_progress');
  // It stopped in mid-task to answer the user in its terminal. The user decides when it continues, so send no reminder.
  if (isTalkingToUser(member) && held.length > 0 && closingText) {
    if (!state.questions.has(name)) post(change, { from: name, to: USER, delivery: 'wakeup', content: closingText });
    return;
  }
  const hasJob = jobsOf(state, name).length > 0;
  if (member.reportOwed?.reported === false && closingText) {
    forwardClosingText(change, member, closingText);
    // What it says while a job runs is not yet the report: its words after the job's result are forwarded too.
    if (!hasJob) noteReport(change, name);
  }

  const { reportOwed } = member;
  if (!reportOwed) return;
  if (reportOwed.reported && held.length === 0) {
    clearReportOwed(change, member);
  } else if (hasJob || isExpectingMail(state, member)) {
    for (const task of held) change.emit({ type: 'news-noted', task: task.id });
  } else if (!reportOwed.reminded) {
    change.emit({ type: 'duty-changed', member: name, duty: { ...reportOwed, reminded: true } });
    notify(change, name, 'wakeup', reminder(held, member.typed !== undefined));
  } else {
    clearReportOwed(change, member);
    notify(change, LEAD, 'wakeup', silentAfterReminder(name, held));
  }
}

/** The last mail that woke it or steered it, if that was the user's. */
function lastWordOfUser({ transcript }: Member): Message | undefined {
  const isWakeup = ({ delivery }: Message): boolean => delivery === 'wakeup';
  const mail = transcript.findLast((entry) => entry.kind === 'mail' && entry.messages.some(isWakeup));
  const message = mail?.kind === 'mail' ? mail.messages.findLast(isWakeup) : undefined;
  return message?.from === USER ? message : undefined;
}

/** An answer to the user goes to the user. The lead gets a copy, unless the user is acting as the lead. */
function forwardClosingText(change: Change, member: Member, content: string): void {
  const { state } = change;
  const envelope = { from: member.name, delivery: 'quiet', content } as const;
  const asked = lastWordOfUser(member);
  if (!asked) return void post(change, { ...envelope, to: LEAD });
  if (state.origin !== 'user' || isHosted(leadOf(state))) post(change, { ...envelope, to: LEAD, isCopy: true });
  post(change, { ...envelope, to: USER, replyTo: asked.id });
}

/** A subagent answers through its job, so no mail is expected from one. */
const mayAnswer = (other: Member): boolean => !isGone(other) && other.profile.parent === undefined;

const isExpectingMail = (state: TeamState, { name, awaiting }: Member): boolean =>
  state.summoned.has(name) ||
  state.questions.has(name) ||
  [...awaiting].some((other) => mayAnswer(memberOf(state, other)));
