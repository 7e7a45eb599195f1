// Answers that hold for the whole folder, and what they unblock in its teams.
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
 * Brings the teams in line with the settings as they are now. A team takes the folder's setup and check, and resumes if
 * it was paused for a budget which has been raised, or for settings which have been answered.
 */
export async function unblockTeams(muster: Muster): Promise<void> {
  for (const team of muster.allWritable()) {
    // In one commit, so that nobody is told of a pause whose cause has gone.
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

/** Also for what the user has allowed in another process. */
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
  // What these teams carry is what the settings were without the answer, and must not hold it back.
  const following = muster.allWritable().filter((team) => !team.settings().tightened?.length);
  const answers = shown.map(({ key, value }) => [key, { value: JSON.stringify(value), isUsed }] as const);
  await addConsents(muster.memory, { settings: Object.fromEntries(answers) });
  for (const team of following) await team.commit(USER, (change) => replaceCarriedSettings(change, muster.env));
  await unblockTeams(muster);
}

/** The setup and the check for every team of the folder, as far as no setting names them. */
export async function chooseCommands(muster: Muster, commands: ProjectCommands): Promise<void> {
  await answeredCommands.set(muster.memory, commands);
  await unblockTeams(muster);
}
