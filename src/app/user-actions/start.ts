// Starting a team from a form that also shows how its work is checked.
import { isDeepStrictEqual } from 'node:util';
import { goalText } from '../../engine/goals';
import { NO_COMMANDS } from '../../engine/integration/checks/project-commands';
import type { Team } from '../../engine/team';
import type { ProjectCommands } from '../../team/merging/events';
import { addConsents, answeredCommands } from '../memory';
import type { Muster } from '../muster';
import { chooseCommands, unblockTeams } from './lasting-answers';
import { giveGoal, type GoalWish } from './teams';

export interface StartWish extends Omit<GoalWish, 'team' | 'newTeam'> {
  /**
   * Answers to remember, as if given to the question before the first goal. An answer that is left out stays as it is.
   */
  commands?: ProjectCommands;
  inSandbox?: boolean;
}

/** A value that comes from a setting is not stored, because it would stay in effect after the setting was removed. */
function answerFrom({ settings, memory }: Muster, commands: ProjectCommands): ProjectCommands {
  const former = answeredCommands.get(memory) ?? NO_COMMANDS;
  return settings().setCommands.reduce((answer, key) => ({ ...answer, [key]: former[key] }), commands);
}

export async function startTeam(muster: Muster, { commands, inSandbox, ...wish }: StartWish): Promise<Team> {
  await muster.open();
  goalText(wish);
  // The sandbox answer is stored first, because the commands are tried as soon as they are stored.
  if (inSandbox !== undefined) await addConsents(muster.memory, { usesSandbox: inSandbox });
  if (commands && !isDeepStrictEqual(commands, muster.settings().projectCommands))
    await chooseCommands(muster, answerFrom(muster, commands));
  else await unblockTeams(muster);
  return giveGoal(muster, { ...wish, newTeam: true });
}
