import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { changeModel, interruptMember, killJob, restartTeammate, stopTeammate } from '../../app/user-actions/members';
import {
  agentsToTalkTo,
  NO_AGENT_TO_TALK_TO,
  openLead,
  openLeadAgain,
  teamsToTalkTo,
} from '../../app/user-actions/open-lead';
import { membersOn } from '../../engine/profiles/model-choice';
import type { Team } from '../../engine/team';
import type { Commands, Target } from '../../presentation/command-ids';
import { costNotice } from '../../presentation/notices';
import { MODEL_HOST } from '../../team/model/names';
import { isGone, isHosted, isTeammate, leadOf, type Member } from '../../team/model/state';
import type { MemberTerminals } from '../views/terminal/member-terminals';
import { folderNames } from '../window-teams';
import { askAgentChoice } from './agent-questions';
import { askMember, choose, say } from './dialogs';

/** Asks whether an agent should lead a new team, or the lead of an existing team should be reopened. */
async function askForLead(muster: Muster): Promise<Team> {
  const agents = agentsToTalkTo(muster).map(({ host, title }) => ({
    label: title,
    description: 'in a new team',
    value: host,
  }));
  const leads = (await teamsToTalkTo(muster)).map((team) => ({
    label: `The lead of ${team.state.name}`,
    description: 'with its conversation',
    value: team,
  }));
  const chosen = await choose<Team | string>('Who should lead?', [...leads, ...agents], NO_AGENT_TO_TALK_TO);
  return typeof chosen === 'string'
    ? openLead(muster, chosen, await askAgentChoice(muster, chosen))
    : openLeadAgain(chosen);
}

export function memberCommands(muster: Muster, terminals: MemberTerminals): Commands {
  const onMember =
    (title: string, fits: (member: Member) => boolean, act: typeof interruptMember) =>
    async (target: Target): Promise<void> => {
      const team = await muster.team(target.team);
      const { name } = await askMember(team, target, title, fits);
      await act(muster, team, name);
    };
  const isLive = (member: Member): boolean => isHosted(member) && !isGone(member);

  return {
    async 'muster.openLead'(target) {
      const team = await (target.host === undefined ? askForLead(muster) : openLead(muster, target.host));
      const lead = leadOf(team.state);
      muster.teams?.select(team);
      say(`What you type into the lead's terminal is a goal. ${costNotice(team, folderNames())}`);
      await vscode.commands.executeCommand('muster.showTeam');
      // This is not awaited, because the lead's worktree may first need the user's answer about setup and check.
      muster.env.hosts.get(lead.profile.host)?.reveal?.(lead).catch(team.logError);
      return { team: team.id };
    },
    async 'muster.openTerminal'(target) {
      const team = await muster.shown(target.team);
      const member = await askMember(team, target, 'Open Member in Terminal', isHosted);
      if (!(await muster.env.hosts.get(member.profile.host)?.reveal?.(member))) terminals.show(team, member);
    },
    'muster.interruptMember': onMember('Interrupt Member', isLive, interruptMember),
    'muster.stopMember': onMember('Stop Teammate', (member) => isTeammate(member) && isLive(member), stopTeammate),
    'muster.restartMember': onMember(
      'Bring Teammate Back',
      (member) => isTeammate(member) && isGone(member),
      restartTeammate,
    ),
    async 'muster.changeModel'(target) {
      const team = await muster.writable(target.team);
      const members =
        target.model === undefined
          ? [await askMember(team, target, 'Change Model', ({ profile }) => profile.host === MODEL_HOST)]
          : membersOn(team.state, target.model);
      const present = target.model ?? members[0]?.profile.model;
      const others = (await muster.env.models.list()).filter(({ ref }) => ref !== present);
      const choices = others.map(({ name, ref }) => ({ label: name, description: ref, value: ref }));
      const title = `Move ${target.model ? `Everyone on ${target.model}` : (members[0]?.name ?? '')} to Another Model`;
      await changeModel(
        team,
        members.map(({ name }) => name),
        target.text ?? (await choose(title, choices, 'The editor has no other model.')),
      );
    },
    'muster.killJob': async ({ team, job }) => killJob(muster, await muster.team(team), job),
  };
}
