// Goals that another agent hands to Muster. That agent can start a team and read its status, and nothing else.
import type { Team } from '../engine/team';
import { costNotice } from '../presentation/notices';
import { standingOf, type Standing } from '../presentation/standing';
import { boardOf, taskStanding } from '../presentation/summaries';
import { changedFiles, teamSummary } from '../presentation/team-summary';
import { TOOL_PREFIX } from '../tools/contributed';
import { GOAL_STATUS, START_GOAL } from '../tools/goal-tools';
import { parseInput } from '../tools/tool';
import type { Muster } from './muster';
import { giveGoal } from './user-actions/teams';

const FOR_THE_USER = "Tell the user, who answers on the team's page. No tool can. Then end your turn.";

const NEXT_STEPS: Record<Standing, string> = {
  running: 'Call muster_goal_status again to go on waiting.',
  waiting: FOR_THE_USER,
  paused: FOR_THE_USER,
  failed: FOR_THE_USER,
  done: "Give the user the report and the outcome as they are. They review and apply the change on the team's page.",
  stopped: 'Tell the user that the team is shut down.',
};

/** Always starts a new team, because a lead that is already working would take the goal for an answer from the user. */
export async function startHandedGoal(
  muster: Muster,
  input: unknown,
): Promise<{ team: string; notice: string; next: string }> {
  const { goal, model } = parseInput(TOOL_PREFIX + START_GOAL.name, START_GOAL.input, input);
  const team = await giveGoal(muster, { text: goal, chosenModel: model, newTeam: true });
  return { team: team.id, notice: costNotice(team), next: 'Follow it with muster_goal_status.' };
}

async function whileRunning(team: Team, seconds: number, signal: AbortSignal): Promise<void> {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), seconds * 1000);
  // However the wait ends, the caller reports the team's status at that moment.
  await team.until(() => standingOf(team) !== 'running', AbortSignal.any([signal, over.signal])).catch(() => undefined);
  clearTimeout(timer);
}

export async function handedGoalStatus(muster: Muster, input: unknown, signal: AbortSignal): Promise<object> {
  const { team: id, wait_seconds: seconds } = parseInput(TOOL_PREFIX + GOAL_STATUS.name, GOAL_STATUS.input, input);
  const followed = await muster.shown(id);
  await whileRunning(followed, seconds, signal);
  // Another process may have taken it over meanwhile.
  const team = await muster.team(followed.id);
  const summary = teamSummary(team, await changedFiles(team));
  const tasks = boardOf(team.state).map((task) => ({
    id: task.id,
    subject: task.subject,
    owner: task.owner,
    status: taskStanding(team.state, task),
  }));
  return { ...summary, tasks, next: NEXT_STEPS[summary.status] };
}
