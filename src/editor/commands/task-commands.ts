import type { Team } from '../../engine/team';
import { ANYONE } from '../../team/model/names';
import { isGone, isHosted } from '../../team/model/state';
import type { Desk } from '../desk';
import { statusText } from '../../presentation/summaries';
import { askTask, askText, choose, type Choice } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';

async function askOwner(team: Team, target: Target): Promise<{ owner?: string }> {
  const members = team.state.roster.filter((member) => isHosted(member) && !isGone(member));
  const choices: Choice<string | undefined>[] = [
    { label: 'The first free teammate', value: ANYONE },
    ...members.map((member) => ({
      label: member.name,
      description: statusText(team.viewOf(member)),
      value: member.name,
    })),
    { label: 'Nobody', description: 'it waits to be claimed', value: undefined },
  ];
  return { owner: target.member ?? (await choose('Who should do it?', choices, '')) };
}

export function taskCommands(desk: Desk): Commands {
  const update =
    (title: string, action: string, askMore?: typeof askOwner) =>
    async (target: Target): Promise<void> => {
      const team = await desk.team(target.team);
      const { id, revision } = await askTask(team, target, title);
      await desk.call(team, 'team_task_update', {
        task_id: id,
        expected_revision: revision,
        action,
        ...(await askMore?.(team, target)),
      });
    };

  return {
    async 'muster.addTask'(target) {
      const team = await desk.team(target.team);
      const subject = target.text ?? (await askText({ title: 'Add Task', prompt: 'What is to be done?' }));
      await desk.call(team, 'team_task_create', { subject, ...(await askOwner(team, target)) });
    },
    'muster.reassignTask': update('Assign Task', 'reassign', askOwner),
    'muster.completeTask': update('Complete Task', 'complete'),
    'muster.reopenTask': update('Reopen Task', 'reopen'),
    'muster.deleteTask': update('Delete Task', 'delete'),
  };
}
