// The question that is asked at the first goal: which setup and check to use, and whether to run commands in a sandbox.
import type { Team } from '../../engine/team';
import { whyNoSandbox } from '../../team/members/sandboxing';
import type { ProjectCommands } from '../../team/merging/events';
import { namesNothing } from '../../team/merging/trial';
import { commandsText } from '../results';
import type { Wording } from './question';

const QUESTION = "Should Muster prepare worktrees and check the team's work like this?";
const WITH_YOUR_RIGHTS = "These commands will run on the team's code with your rights, without asking.";
export const IN_A_SANDBOX =
  "In a sandbox, the team's commands run without asking, cannot change your files, and ask before they reach a host.";

/** Whether the question offers the sandbox too. */
export const isSandboxOffered = (team: Team): boolean =>
  team.settings().offersSandbox === true && whyNoSandbox(team.state) === undefined;

/** Explains how commands will run if the user accepts the offer. */
export function offerEffect(team: Team, inSandbox: boolean): string {
  const { permissions, offersSandbox } = team.settings();
  const problem = permissions === 'sandbox' || offersSandbox ? whyNoSandbox(team.state) : undefined;
  if (problem !== undefined) return `${WITH_YOUR_RIGHTS} There is no sandbox here. ${problem}`;
  return permissions === 'sandbox' || inSandbox ? IN_A_SANDBOX : WITH_YOUR_RIGHTS;
}

export function offerWording(team: Team, commands: ProjectCommands): Wording {
  const isOffered = isSandboxOffered(team);
  if (namesNothing(commands)) {
    return {
      kind: 'recipe sandbox',
      icon: 'shield',
      title: "Run the team's commands in a sandbox?",
      sentence: `The team wants to run commands. ${IN_A_SANDBOX} Without one, you approve each command.`,
      buttons: [
        { title: 'Use a Sandbox', command: 'muster.acceptRecipe' },
        { title: 'Ask Me Each Time', command: 'muster.declineSandbox' },
      ],
    };
  }
  const otherwise =
    ' Without a sandbox, you approve each command that a member runs, and the commands shown here run with your rights.';
  const accept: Wording['buttons'] = isOffered
    ? [
        { title: 'Use These in a Sandbox', command: 'muster.acceptRecipe' },
        { title: 'Use Without a Sandbox', command: 'muster.declineSandbox' },
      ]
    : [{ title: 'Use These', command: 'muster.acceptRecipe' }];
  return {
    kind: isOffered ? 'recipe sandbox' : 'recipe',
    icon: 'beaker',
    title: `Use these${isOffered ? ' in a sandbox' : ''}? ${commandsText(commands).replaceAll('\n', ' · ')}`,
    sentence: `${QUESTION} ${offerEffect(team, isOffered)}${isOffered ? otherwise : ''}`,
    quote: commandsText(commands),
    buttons: [...accept, { title: 'Choose…', command: 'muster.chooseRecipe' }],
  };
}
