// The automatic consequences of any change. They run at the end of the same commit, so a crash cannot separate the two.
import { advanceAttempts, finishAttempts } from './attempts/advance';
import type { Change } from './model/change';
import { startReadyTasks } from './tasks/dispatch';
import { finishGoal, interventions, isGoalMet } from './goals';
import { notify } from './mail/mailbox';
import { isBusy } from './merging/state';
import { LEAD } from './model/names';
import { boardDigest, userIntervened } from './mail/notices';
import { stopMember } from './members/roster';
import { inboxOf, isIdle, leadOf } from './model/state';
import { paragraphs } from './model/text';
import { settleJudges } from './members/judges';
import { reviewDigest } from './review/notices';
import { settleReviews } from './review/rounds';
import { reviewStanding } from './review/standing';
import { wakeSummoned } from './members/turns';

export function settle(change: Change): void {
  const { state } = change;
  // Members are stopped here and not by team_shutdown, so that a lead who called it gets that call's true result first.
  if (state.archived) for (const member of state.roster) stopMember(change, member);
  settleJudges(change);
  settleReviews(change);
  if (state.archived || state.pause) return;
  advanceAttempts(change);
  startReadyTasks(change);
  wakeSummoned(change);
  if (!isBusy(state)) finishAttempts(change);
  if (!isBusy(state) && isIdle(state, leadOf(state))) comeToRest(change);
  const isDone = !isBusy(state) && state.openTasks.size === 0;
  if (isDone && state.result?.isOutdated === false) change.emit({ type: 'base-outdated' });
}

function comeToRest(change: Change): void {
  const { state } = change;
  // Mail can be left over because it did not fit one request. It wakes the lead again, unless the lead was interrupted.
  const wantsMail = state.news.mail || leadOf(state).lastTurn?.interrupted === false;
  const hasMail = wantsMail && inboxOf(state, LEAD).queued.size > 0;
  // A lead that ended its turn with no text has put off its report until the outcome is known.
  const isReportDue = isGoalMet(state) && leadOf(state).lastTurn?.result === undefined;
  // The digest would not tell it what the user has ended.
  const ended = isReportDue ? interventions(state) : [];
  if (ended.length > 0) notify(change, LEAD, 'quiet', userIntervened(ended));
  if (state.news.tasks.size > 0 || isReportDue) {
    notify(change, LEAD, 'wakeup', paragraphs(boardDigest(state), reviewDigest(reviewStanding(state))));
  } else if (!hasMail) {
    if (!isGoalMet(state)) return;
    const changed = interventions(state);
    if (changed.length === 0) {
      finishGoal(change);
      return;
    }
    notify(change, LEAD, 'wakeup', userIntervened(changed));
  }
  change.emit({ type: 'news-heard' });
  change.emit({ type: 'turn-started', member: LEAD });
}
