// Advances a team's attempts after each change. Code does this, so that no lead has to spend requests on it.
import { finishGoal, isAllWorkDone } from '../goals';
import { post } from '../mail/mailbox';
import { markRead } from '../mail/receipts';
import { whyNoVerdict } from '../members/judges';
import { PATIENCE } from '../merging/verdicts';
import type { Change } from '../model/change';
import { LEAD, MUSTER, USER } from '../model/names';
import { inboxOf, isGone, memberOf, openGoal, type Attempt, type Task, type TeamState } from '../model/state';
import { cancelComparison, chooseAttempt, dropAttempt } from './choice';
import { attemptsReport, fallbackReason, ONLY_ONE_PASSED } from './report';
import { attemptsOf, chosenAttempt, contenders, hasPassed, isLedByCode, isRival } from './state';

/** Must run before tasks start and members wake. */
export function advanceAttempts(change: Change): void {
  const { state } = change;
  if (!state.attempts) return;
  const hasOpenRival = attemptsOf(state).some(({ task }) => isRival(state, task) && task.status !== 'deleted');
  if (hasOpenRival) takeLeadsMail(change);
  for (const attempt of contenders(state)) {
    takeUpMail(change, attempt);
    const reason = whyToDrop(state, attempt);
    if (reason !== undefined) dropAttempt(change, attempt, reason);
  }
  chooseUnlessToCompare(change);
  closeRivalTasks(change);
}

/**
 * Forwards the user's messages for the lead to every remaining attempt. The lead's other mail is marked as read, so
 * that it does not wake the lead.
 */
function takeLeadsMail(change: Change): void {
  const { state } = change;
  const left = contenders(state).filter(({ member }) => !isGone(member));
  const mail = [...inboxOf(state, LEAD).queued].filter(({ from }) => from !== USER || left.length > 0);
  for (const { content, delivery } of mail.filter(({ from }) => from === USER)) {
    for (const { member } of left) {
      const wasBroadcast = [...inboxOf(state, member.name).queued].some((own) => own.content === content);
      if (!wasBroadcast)
        post(change, {
          from: USER,
          to: member.name,
          content,
          delivery,
          instruction: delivery === 'wakeup' || undefined,
        });
    }
  }
  markRead(change, mail);
  if (state.news.mail || state.news.tasks.size > 0) change.emit({ type: 'news-heard' });
}

/**
 * An attempt may work only while its task is in progress. Mail therefore waits while the task is being checked, and
 * then reopens the task.
 */
function takeUpMail(change: Change, { task, member }: Attempt): void {
  const { state } = change;
  if (isGone(member) || inboxOf(state, member.name).wakeups === 0) return;
  if (task.status === 'verifying' && state.summoned.has(member.name)) {
    change.emit({ type: 'mail-parked', member: member.name });
  } else if (task.status === 'completed') {
    cancelComparison(change);
    change.emit({
      type: 'task-changed',
      id: task.id,
      fields: { status: state.working.has(member) ? 'in_progress' : 'pending' },
    });
  }
}

function whyToDrop(state: TeamState, attempt: Attempt): string | undefined {
  const { task, member } = attempt;
  if (task.status === 'verifying' || hasPassed(attempt)) return undefined;
  if (task.status === 'completed') return 'It changed no file.';
  if (member.error !== undefined) return `It failed: ${member.error}`;
  if (isGone(member) || task.status === 'deleted') return 'It was stopped.';
  if (task.owner !== member.name) return 'It gave up its task.';
  if (task.returns >= PATIENCE) return `Its work was sent back ${task.returns} times. ${task.verdict?.summary ?? ''}`;
  const othersCanGoOn = contenders(state).some((other) => other !== attempt && other.member.hold === undefined);
  return member.hold !== undefined && othersCanGoOn ? `It was caught in a loop. ${member.hold}` : undefined;
}

function chooseUnlessToCompare(change: Change): void {
  const { state } = change;
  const [first, ...others] = contenders(state);
  const comparison = state.attempts?.comparison;
  if (comparison) {
    const judge = memberOf(state, comparison.judge);
    if (!comparison.candidates.every((id) => contenders(state).some((one) => one.task.id === id && hasPassed(one))))
      cancelComparison(change);
    else if (isGone(judge))
      chooseAttempt(change, { task: comparison.fallback, by: 'muster', reason: fallbackReason(whyNoVerdict(judge)) });
  }
  if (first && others.length === 0 && hasPassed(first))
    chooseAttempt(change, { task: first.task.id, by: 'muster', reason: ONLY_ONE_PASSED });
}

/**
 * Deletes the tasks of attempts that are out of the running, so that nobody takes them up. Their work is kept. A task
 * that is being checked gets its verdict first.
 */
function closeRivalTasks(change: Change): void {
  const { state } = change;
  const left = contenders(state);
  const close = ({ id }: Task, owner: string): void =>
    change.emit({ type: 'task-changed', id, fields: { status: 'deleted', owner } });
  for (const attempt of attemptsOf(state).filter((one) => isRival(state, one.task))) {
    const { task, member } = attempt;
    if (!left.includes(attempt) && task.status !== 'deleted' && task.status !== 'verifying') close(task, member.name);
    // What it changes after it has handed its work in is collected as a task of its own, which must not be merged either.
    for (const late of state.verifying) {
      if (late !== task && late.owner === member.name && late.createdBy === MUSTER) close(late, member.name);
    }
  }
}

/** Finishes the goal of an idle team. If anything remains to be fixed, the lead takes over, as in any other team. */
export function finishAttempts(change: Change): void {
  const { state } = change;
  if (!isLedByCode(state) || !openGoal(state) || contenders(state).length > 0 || !isAllWorkDone(state)) return;
  const chosen = chosenAttempt(state)?.member.name;
  markRead(
    change,
    [...inboxOf(state, LEAD).queued].filter(({ from }) => from === MUSTER || from === chosen),
  );
  change.emit({ type: 'news-heard' });
  finishGoal(change, attemptsReport(state));
}
