// Choosing the sandbox, and answering a setup or a check that fails in it. These answers hold for the whole folder.
import { checkWritable } from '../../engine/storage/access';
import { problemOf } from '../../engine/sandboxing/mode';
import type { Team } from '../../engine/team';
import type { CheckProblem, ProjectCommands } from '../../team/merging/events';
import { allowable, isToken, namesNothing, requireProblem } from '../../team/merging/trial';
import { Refusal } from '../../team/model/refusal';
import { addConsents, consentsIn } from '../memory';
import type { Muster } from '../muster';
import { answerCheckProblem } from './answers';
import { alwaysAllow, changeConsents, chooseCommands, unblockTeams } from './lasting-answers';

/** `inSandbox` is absent if the user was not asked about the sandbox. */
export async function answerOffer(muster: Muster, commands: ProjectCommands, inSandbox?: boolean): Promise<void> {
  // The sandbox answer is stored first, because the commands are tried as soon as they are stored.
  await addConsents(muster.memory, { usesSandbox: inSandbox });
  await chooseCommands(muster, commands);
}

/** If only the sandbox was offered, no commands are stored, so that Muster can still suggest some later. */
export async function acceptOffer(muster: Muster, commands: ProjectCommands, inSandbox?: boolean): Promise<void> {
  if (!namesNothing(commands)) return answerOffer(muster, commands, inSandbox);
  await addConsents(muster.memory, { usesSandbox: inSandbox });
  await unblockTeams(muster);
}

/**
 * Also moves back into the sandbox a setup or a check that the user had allowed outside it, and retries it if it was
 * failing.
 */
export async function useSandbox(muster: Muster): Promise<void> {
  const { permissions, isPermissionsSet } = muster.settings();
  if (isPermissionsSet && permissions !== 'sandbox')
    throw new Refusal('NOT_ALLOWED', `muster.permissions is set to "${permissions}". Change it to "sandbox".`);
  const found = await muster.env.sandboxes.availability({ again: true });
  const problem = problemOf(found);
  if (problem !== undefined) throw new Refusal('BLOCKED', problem);
  const { usesSandbox } = consentsIn(muster.memory);
  await changeConsents(muster, { usesSandbox: isPermissionsSet ? usesSandbox : true, outsideSandbox: [] });
  await unblockTeams(muster);
  for (const team of muster.allWritable())
    if (team.state.trial.problem?.sandbox === 'outside') await answerCheckProblem(team, 'retry');
}

/** Returns the team's setup or check problem. Refuses if the command did not run in the sandbox. */
export function sandboxedProblem(team: Team): CheckProblem {
  checkWritable(team);
  const problem = requireProblem(team.state);
  if (problem.sandbox === 'inside') return problem;
  throw new Refusal('NOT_FOUND', `The ${problem.step} did not run in the sandbox.`);
}

/**
 * `shown` is the problem that the user has seen. Paths and hosts are allowed for members too, but a token only for the
 * setup.
 */
export async function allowBlocked(muster: Muster, team: Team, shown: CheckProblem): Promise<void> {
  const allowances = allowable(shown).map((one) => (isToken(one) ? { ...one, isForSetup: true } : one));
  if (allowances.length === 0) throw new Refusal('NOT_FOUND', 'The sandbox did not block anything that you can allow.');
  await alwaysAllow(muster, { allowances });
  await answerCheckProblem(team, 'retry');
}

export async function runOutsideSandbox(muster: Muster, team: Team, { step }: CheckProblem): Promise<void> {
  await addConsents(muster.memory, { outsideSandbox: [step] });
  await answerCheckProblem(team, 'retry');
}
