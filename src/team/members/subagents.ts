import type { Change } from '../model/change';
import type { Profile } from '../model/events';
import { startJob } from './jobs';
import { checkTextSizes, MAX_RUNNING_SUBAGENTS, MAX_SUBAGENT_DEPTH } from '../model/limits';
import { post } from '../mail/mailbox';
import { Refusal } from '../model/refusal';
import type { Job, Member } from '../model/state';
import { runningSubagents } from './turns';

export interface Delegation {
  profile: Omit<Profile, 'name' | 'parent' | 'cwd' | 'mustPlan'> & { description: string };
  prompt: string;
  fork: boolean;
  foreground?: boolean;
  /** The tool call of the parent's session that waits for the result. */
  call?: string;
}

/** A subagent is named after its parent, as in `lead.1` or `lead.1.2`. No member's name has a dot. */
export function startSubagent(change: Change, parent: Member, { profile, prompt, fork, ...waiting }: Delegation): Job {
  checkTextSizes({ prompt, description: profile.description, role: profile.role });
  if (parent.name.split('.').length > MAX_SUBAGENT_DEPTH) {
    throw new Refusal('LIMIT', `Subagents nest at most ${MAX_SUBAGENT_DEPTH} deep. Do this work yourself.`);
  }
  if (runningSubagents(change.state, parent.name) >= MAX_RUNNING_SUBAGENTS) {
    throw new Refusal('LIMIT', `${MAX_RUNNING_SUBAGENTS} of your subagents are running. Wait for one to finish.`);
  }
  const name = `${parent.name}.${parent.subagents.length + 1}`;
  const { cwd } = parent.profile;
  const readOnly = parent.profile.readOnly || profile.readOnly;
  const sharesBoard = profile.sharesBoard && (parent.profile.parent === undefined || parent.profile.sharesBoard);
  change.emit({
    type: 'member-added',
    profile: { ...profile, name, parent: parent.name, cwd, readOnly, sharesBoard },
    forkOf: fork ? parent.name : undefined,
  });
  post(change, { from: parent.name, to: name, delivery: 'wakeup', content: prompt });
  return startJob(change, { owner: parent.name, subagent: name, description: profile.description, ...waiting });
}
