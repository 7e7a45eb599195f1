// Seeing who is on the team, and stopping one or all of them.
import { cancelled } from '../../engine/live-state';
import { notify } from '../../team/mail/mailbox';
import { findMember } from '../../team/members/find-member';
import { LEAD, USER } from '../../team/model/names';
import { TwofoldRefusal } from '../../team/model/refusal';
import { isTeammate } from '../../team/model/state';
import { words } from '../../team/model/text';
import { taskView, teamView } from '../../team/model/views';
import { inBoardOrder } from '../../team/tasks/board';
import { hearNews } from '../receipts';
import { defineTool, type Tool } from '../tool';

const listTeammates = defineTool({
  name: 'list_teammates',
  description: 'Every member with its status and last result, and the open tasks.',
  audience: 'roster',
  effect: 'reads-team',
  input: {},
  run: (_input, call) => (change) => {
    const { state } = change;
    hearNews(change, call);
    return {
      members: state.roster.map((member) => call.team.activities.viewOf(member)),
      tasks: inBoardOrder(state.openTasks).map((task) => taskView(state, task)),
    };
  },
});

const stopTeammate = defineTool({
  name: 'process_shutdown_approved',
  description: 'Stops one teammate, by force after 10 s, and gives its tasks back. An idle teammate costs nothing.',
  audience: 'lead',
  effect: 'stops-work',
  input: { agent_name: words.describe('The name of the teammate.') },
  async run({ agent_name }, { team, caller, signal }) {
    const member = findMember(team.state, agent_name);
    if (!isTeammate(member)) {
      throw new TwofoldRefusal('NOT_ALLOWED', {
        user: `${member.name} is not a teammate. Interrupt it, or shut the team down.`,
        model: `${member.name} is not a teammate. Use interrupt_agent, or team_shutdown to stop everyone.`,
      });
    }
    await team.commit(caller, (change) => {
      if (signal.aborted) throw cancelled();
      if (member.life !== 'live') return;
      const hadWork = [...change.state.openTasks].some(({ owner }) => owner === member.name);
      change.emit({ type: 'member-leaving', member: member.name });
      if (caller === USER && hadWork)
        notify(change, LEAD, 'quiet', `The user has stopped ${member.name}. Its tasks go back to the board.`);
    });
    // This waits for any state but `leaving`, because the member may already have been brought back by the time it
    // looks.
    await team.until(() => member.life !== 'leaving', signal);
    return () => ({ member: team.activities.viewOf(member) });
  },
});

const teamShutdown = defineTool({
  name: 'team_shutdown',
  description: 'Stops everyone, you too, and archives the team. Only when the user asks for it.',
  audience: 'lead',
  effect: 'stops-work',
  input: {},
  run: () => (change) => {
    change.emit({ type: 'team-archived' });
    return { team: teamView(change.state) };
  },
});

export const rosterTools: Tool[] = [listTeammates, stopTeammate, teamShutdown];
