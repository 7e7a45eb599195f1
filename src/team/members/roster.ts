// Members joining and leaving.
import type { Change } from '../model/change';
import type { Profile } from '../model/events';
import { currentJob, finishJob } from './jobs';
import { checkTextSizes, MAX_TEAMMATES } from '../model/limits';
import { post } from '../mail/mailbox';
import { ANYONE, checkTeammateName, LEAD, nameKey } from '../model/names';
import { Refusal } from '../model/refusal';
import { isGone, isTeammate, jobsOf, memberOf, type Member, type Task, type TeamState } from '../model/state';
import { cutTurn } from './turns';

export interface Recruit {
  profile: Profile;
  /** A first message, which starts its work. */
  prompt?: string;
  /** It starts with the lead's finished turns. */
  fork?: boolean;
}

export function checkRecruits(state: TeamState, recruits: Recruit[], maxTeammates: number): void {
  const limit = Math.min(maxTeammates, MAX_TEAMMATES);
  const names = new Set(
    state.roster.filter((member) => isTeammate(member) && !isGone(member)).map(({ name }) => nameKey(name)),
  );
  for (const { profile, prompt } of recruits) {
    const { name, role, description, instructions } = profile;
    checkTeammateName(name);
    checkTextSizes({ prompt, role, description, instructions });
    if (names.has(nameKey(name))) {
      throw new Refusal('NAME_TAKEN', `"${name}" is already on the team. Send it a message, or choose another name.`);
    }
    if (names.add(nameKey(name)).size > limit) {
      throw new Refusal(
        'LIMIT',
        `A team has at most ${limit} live teammates (muster.maxTeammates). Reuse or stop one first.`,
      );
    }
  }
}

/** The name of a stopped or failed member brings that member back, with its history. */
export function enlist(change: Change, recruits: Recruit[], maxTeammates: number): Member[] {
  const { state } = change;
  checkRecruits(state, recruits, maxTeammates);
  return recruits.map(({ profile, prompt, fork }) => {
    const returning = state.members.get(nameKey(profile.name));
    if (returning) change.emit({ type: 'member-reseated', profile: { ...profile, name: returning.name } });
    else change.emit({ type: 'member-added', profile, forkOf: fork ? LEAD : undefined });
    const member = memberOf(state, profile.name);
    if (prompt)
      post(change, { from: change.by, to: member.name, content: prompt, delivery: 'wakeup', instruction: true });
    return member;
  });
}

/** Ends its turn, its subagents and its jobs, and returns the tasks that it gave back. With `error`, it has failed. */
export function stopMember(change: Change, member: Member, error?: string): Task[] {
  const { state } = change;
  if (isGone(member)) return [];
  cutTurn(change, member);
  change.emit({ type: 'member-stopped', member: member.name, error });
  for (const subagent of member.subagents) stopMember(change, subagent);
  for (const job of [...jobsOf(state, member.name), currentJob(state, member)]) {
    if (job) finishJob(change, job, 'killed', `${member.name} was stopped.`);
  }
  const freed = [...state.openTasks].filter(({ owner, status }) => owner === member.name && status !== 'verifying');
  for (const { id } of freed) change.emit({ type: 'task-changed', id, fields: { status: 'pending', owner: ANYONE } });
  return freed;
}
