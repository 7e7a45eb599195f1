// Answers that are remembered for the whole folder, and the updates to its teams that follow from them.
import { replaceCarriedSettings, updateCarriedSettings } from '../../engine/carried-settings';
import type { Settings } from '../../engine/ports/settings';
import { isAlwaysAllowed } from '../../permissions/judge';
import { reconsiderPause } from '../../team/budget';
import { answerApproval } from '../../team/members/approvals';
import type { ProjectCommands } from '../../team/merging/events';
import { takeCommands, withdrawSandboxOffer } from '../../team/merging/trial';
import { USER } from '../../team/model/names';
import { addConsents, answeredCommands, consentsIn, storedConsents, type Consents } from '../memory';
import type { Muster } from '../muster';

/**
 * Applies the current settings to every team. A team takes the folder's setup and check. It resumes if it was paused
 * for a budget that has been raised, or for a question about settings that has been answered.
 */
export async function unblockTeams(muster: Muster): Promise<void> {
  for (const team of muster.allWritable()) {
    // This is one commit, so that nobody is told about a pause whose cause has already gone.
    await team.commit(USER, (change) => {
      updateCarriedSettings(change, muster.env);
      const commands = muster.settings().projectCommands;
      if (commands) takeCommands(change, commands);
      else if (!muster.settings().offersSandbox) withdrawSandboxOffer(change);
      reconsiderPause(change, team.env.settings());
    });
  }
}

/** Replaces the parts that are given. */
export async function changeConsents({ memory }: Muster, parts: Partial<Consents>): Promise<void> {
  await storedConsents.set(memory, { ...consentsIn(memory), ...parts });
}

/** Stores prefixes of commands, paths and tools as allowed, and answers every waiting request that they match. */
export async function alwaysAllow(muster: Muster, allowed: Partial<Omit<Consents, 'settings'>>): Promise<void> {
  await addConsents(muster.memory, allowed);
  await answerAllowedRequests(muster);
}

/** Approves the waiting requests that are now always allowed, including by an answer given in another process. */
export async function answerAllowedRequests(muster: Muster): Promise<void> {
  for (const team of muster.allWritable()) {
    await team.commit(USER, (change) => {
      for (const { id, reach } of [...change.state.approvals.values()])
        if (isAlwaysAllowed(team.env.settings(), reach)) answerApproval(change, id, true);
    });
  }
}

/** `shown` is what the user has seen of `settings().unanswered`. The answer holds only for those values. */
export async function answerRepositorySettings(
  muster: Muster,
  shown: Settings['unanswered'],
  isUsed: boolean,
): Promise<void> {
  // These teams carry the settings as they were before the answer. Those are replaced, so that the answer takes effect.
  const following = muster.allWritable().filter((team) => !team.settings().tightened?.length);
  const answers = shown.map(({ key, value }) => [key, { value: JSON.stringify(value), isUsed }] as const);
  await addConsents(muster.memory, { settings: Object.fromEntries(answers) });
  for (const team of following) await team.commit(USER, (change) => replaceCarriedSettings(change, muster.env));
  await unblockTeams(muster);
}

/** Stores the setup and the check for every team of the folder. A setting still takes precedence. */
export async function chooseCommands(muster: Muster, commands: ProjectCommands): Promise<void> {
  await answeredCommands.set(muster.memory, commands);
  await unblockTeams(muster);
}
