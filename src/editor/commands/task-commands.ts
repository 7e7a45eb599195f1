import type { Muster } from '../../app';
import { addTask, updateTask, type TaskUpdate } from '../../app/user-actions/tasks';
import type { Team } from '../../engine/team';
import type { Commands, Target } from '../../presentation/command-ids';
import { statusText } from '../../presentation/summaries';
import { ANYONE } from '../../team/model/names';
import { isGone, isHosted } from '../../team/model/state';
import { askTask, askText, choose, type Choice } from './dialogs';

async function askOwner(team: Team, target: Target): Promise<string | undefined> {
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
  return target.member ?? choose('Who should do it?', choices, '');
}

export function taskCommands(muster: Muster): Commands {
  const update =
    (title: string, action: TaskUpdate['action']) =>
    async (target: Target): Promise<void> => {
      const team = await muster.team(target.team);
      const { id, revision } = await askTask(team, target, title);
      const change = action === 'reassign' ? { action, owner: await askOwner(team, target) } : { action };
      await updateTask(muster, team, { id, revision }, change);
    };

  return {
    async 'muster.addTask'(target) {
      const team = await muster.team(target.team);
      const subject = target.text ?? (await askText({ title: 'Add Task', prompt: 'What is to be done?' }));
      await addTask(muster, team, subject, await askOwner(team, target));
    },
    'muster.reassignTask': update('Assign Task', 'reassign'),
    'muster.completeTask': update('Complete Task', 'complete'),
    'muster.reopenTask': update('Reopen Task', 'reopen'),
    'muster.deleteTask': update('Delete Task', 'delete'),
  };
}
