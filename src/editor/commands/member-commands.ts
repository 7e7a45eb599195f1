import { membersOn, moveMembers } from '../../engine/profiles/model-choice';
import { MODEL_HOST } from '../../team/model/names';
import { isGone, isHosted, isTeammate, type Member } from '../../team/model/state';
import type { Desk } from '../desk';
import type { MemberTerminals } from '../views/terminal/member-terminals';
import { askMember, choose } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';

export function memberCommands(desk: Desk, terminals: MemberTerminals): Commands {
  const callOnMember =
    (title: string, fits: (member: Member) => boolean, tool: string, field: string) =>
    async (target: Target): Promise<void> => {
      const team = await desk.team(target.team);
      const { name } = await askMember(team, target, title, fits);
      await desk.call(team, tool, { [field]: name });
    };
  const isLive = (member: Member): boolean => isHosted(member) && !isGone(member);

  return {
    async 'muster.openTerminal'(target) {
      const team = await desk.shown(target.team);
      const member = await askMember(team, target, 'Open Member in Terminal', isHosted);
      if (!(await desk.env.hosts.get(member.profile.host)?.reveal?.(member))) terminals.show(team, member);
    },
    'muster.interruptMember': callOnMember('Interrupt Member', isLive, 'interrupt_agent', 'target'),
    'muster.stopMember': callOnMember(
      'Stop Teammate',
      (member) => isTeammate(member) && isLive(member),
      'process_shutdown_approved',
      'agent_name',
    ),
    'muster.restartMember': callOnMember(
      'Bring Teammate Back',
      (member) => isTeammate(member) && isGone(member),
      'spawn_teammate',
      'name',
    ),
    async 'muster.changeModel'(target) {
      const team = await desk.writable(target.team);
      const members =
        target.model === undefined
          ? [await askMember(team, target, 'Change Model', ({ profile }) => profile.host === MODEL_HOST)]
          : membersOn(team.state, target.model);
      const present = target.model ?? members[0]?.profile.model;
      const others = (await desk.env.models.list()).filter(({ ref }) => ref !== present);
      const choices = others.map(({ name, ref }) => ({ label: name, description: ref, value: ref }));
      const title = `Move ${target.model ? `Everyone on ${target.model}` : (members[0]?.name ?? '')} to Another Model`;
      await moveMembers(team, members, target.text ?? (await choose(title, choices, 'The editor has no other model.')));
    },
    'muster.killJob': async ({ team, job }) => desk.call(await desk.team(team), 'job_kill', { job_id: job }),
  };
}
