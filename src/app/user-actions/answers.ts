// Actions that answer what one team is waiting for. Answers that are remembered are in `lasting-answers.ts`.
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

/** Answers the requests that are still waiting, and skips the others. */
const answerRequests = (team: Team, ids: string | string[], allowed: boolean, reason?: string): Promise<void> =>
  commitAsUser(team, (change) => {
    for (const { id } of findApprovals(change.state, [ids].flat())) answerApproval(change, id, allowed, reason);
  });

/** Also approves a plan. */
export const allowRequest = (team: Team, ids: string | string[]): Promise<void> => answerRequests(team, ids, true);

export const refuseRequest = (team: Team, ids: string | string[], reason = ''): Promise<void> =>
  answerRequests(team, ids, false, reason.trim() || undefined);

/** Lets a member continue that Muster has paused for repeating itself. */
export const releaseMember = (team: Team, member: string): Promise<void> =>
  commitAsUser(team, (change) => release(change, findMember(change.state, member)));

/** Dismisses a question without answering it. Without an `id`, all of the member's questions are dismissed. */
export const dismissQuestion = (team: Team, member: string, id?: string): Promise<void> =>
  commitAsUser(team, (change) => {
    if (change.state.questions.has(member)) change.emit({ type: 'question-dismissed', member, id });
  });

/** Grants each spent budget again, and resumes the team. */
export const raiseBudget = (team: Team): Promise<void> =>
  commitAsUser(team, (change) => budget.raiseBudget(change, team.env.settings().budget));

/** Answers a setup or a check that fails on the files that the team started from. */
export const answerCheckProblem = (team: Team, answer: 'retry' | 'go-on'): Promise<void> =>
  commitAsUser(team, (change) => answerProblem(change, answer));

/** Retries or accepts the failed check of a task or, without `task`, of the whole change. */
export async function overruleCheck(team: Team, action: 'retry' | 'accept', task?: string): Promise<void> {
  if (task === undefined) return commitAsUser(team, (change) => overruleFinalCheck(change, action));
  checkWritable(team);
  await resubmit(team, findTask(team.state, task), action);
}

/** Lets a team that cannot have worktrees work in the user's own folder. */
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
