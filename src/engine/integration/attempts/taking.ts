// Switches to an attempt that the user picks. The previous attempt's work is removed from the team's change, but kept.
import { commit } from '../../../git/commits';
import { keep } from '../../../git/refs';
import { headOf } from '../../../git/repository';
import { chosenAttempt } from '../../../team/attempts/state';
import { AttemptApplied, checkTakeable, takeAttempt } from '../../../team/attempts/take';
import type { Patch } from '../../../team/merging/events';
import { USER } from '../../../team/model/names';
import type { Attempt } from '../../../team/model/state';
import type { RepositoryContext } from '../repository-context';
import { takenUpTo } from '../result/result-keeper';
import type { Review } from '../result/review';

/** The caller must ensure that nothing else changes the team's result meanwhile. */
export async function takeInstead(context: RepositoryContext, review: Review, attempt: Attempt): Promise<void> {
  const { state, team } = context;
  checkTakeable(state, attempt);
  const former = chosenAttempt(state);
  let formerWork: Patch | undefined;
  if (former?.task.merges[0]) {
    const { git } = await context.repository();
    const result = review.requireResult();
    // The user may have merged its branch.
    if ((await takenUpTo(git, result, await headOf(git))) !== result.base) throw new AttemptApplied(former, false);
    const { from, to } = await review.diff(former.task);
    formerWork = { from, to: await commit(git, to, from, `Unmerged work of ${former.member.name}`) };
    await keep(git, state.id, formerWork.to);
  }
  await team.commit(USER, (change) => takeAttempt(change, attempt, formerWork));
}
