// Answering what one team waits for. Answers that last are in `lasting-answers.ts`.
import { resubmit } from '../../engine/task-completion';
import type { Team } from '../../engine/team';
import * as budget from '../../team/budget';
import { findMember } from '../../team/members/find-member';
import { answerApproval, findApprovals } from '../../team/members/approvals';
import { release } from '../../team/members/loops';
import { answerProblem } from '../../team/merging/trial';
import { overruleFinalCheck } from '../../team/merging/verdicts';
import { Refusal } from '../../team/model/refusal';
import { findTask } from '../../team/tasks/board';
import { checkWritable } from '../../engine/storage/access';
import { commitAsUser } from './commit';

/** Answers those of the requests that still wait. */
const answerRequests = (team: Team, ids: string | string[], allowed: boolean, reason?: string): Promise<void> =>
  commitAsUser(team, (change) => {
    for (const { id } of findApprovals(change.state, [ids].flat())) answerApproval(change, id, allowed, reason);
  });

/** Also approves a plan. */
export const allowRequest = (team: Team, ids: string | string[]): Promise<void> => answerRequests(team, ids, true);

export const refuseRequest = (team: Team, ids: string | string[], reason = ''): Promise<void> =>
  answerRequests(team, ids, false, reason.trim() || undefined);

/** Lets a member go on that is held in a loop. */
export const releaseMember = (team: Team, member: string): Promise<void> =>
  commitAsUser(team, (change) => release(change, findMember(change.state, member)));

/** The member gets no answer. Without an `id`, it is all of the member's questions. */
export const dismissQuestion = (team: Team, member: string, id?: string): Promise<void> =>
  commitAsUser(team, (change) => {
    if (change.state.questions.has(member)) change.emit({ type: 'question-dismissed', member, id });
  });

/** Grants each budget that is spent once more, and resumes. */
export const raiseBudget = (team: Team): Promise<void> =>
  commitAsUser(team, (change) => budget.raiseBudget(change, team.env.settings().budget));

/** For a setup or a check that does not succeed on the files that the team started from. */
export const answerCheckProblem = (team: Team, answer: 'retry' | 'go-on'): Promise<void> =>
  commitAsUser(team, (change) => answerProblem(change, answer));

/** For the failed check of a task or, without one, of the whole change. */
export async function overruleCheck(team: Team, action: 'retry' | 'accept', task?: string): Promise<void> {
  if (task === undefined) return commitAsUser(team, (change) => overruleFinalCheck(change, action));
  checkWritable(team);
  await resubmit(team, findTask(team.state, task), action);
}

/** For a team that cannot have worktrees. */
export const useSharedFolder = (team: Team): Promise<void> =>
  commitAsUser(team, (change) => {
    if (change.state.result) {
      throw new Refusal(
        'NOT_ALLOWED',
        'This team has work in worktrees. Set muster.isolation to "shared", and start a new team.',
      );
    }
    change.emit({ type: 'folder-shared' });
    budget.resume(change, team.env.settings().budget);
  });
