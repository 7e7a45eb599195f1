import { refuseRequest } from '../app/user-actions/answers';
import { answerAllowedRequests } from '../app/user-actions/lasting-answers';
import type { Team } from '../engine/team';
import { oneLine } from '../presentation/plain';
import { subjectsOf } from '../presentation/questions/alike-requests';
import type { Approval } from '../team/model/state';
import { hasTerminal } from './prompts';
import type { Session } from './session';

/**
 * Allows the pending network hosts that the settings now permit. Without a terminal it refuses the others, because a
 * command can often do without a host, and exiting to wait for an answer would kill that command.
 */
export async function settleHosts({ muster, output }: Session, team: Team): Promise<void> {
  const waiting = (): Approval[] => [...team.state.approvals.values()].filter(({ kind }) => kind === 'host');
  if (waiting().length === 0 || team.whyReadOnly) return;
  await answerAllowedRequests(muster);
  const refused = waiting();
  if (hasTerminal() || refused.length === 0) return;
  for (const host of subjectsOf(refused).map((one) => oneLine(one, 300)))
    output.warn(
      `${host} was refused, because there is no terminal in which to ask you. To allow it, add --allow-host ${host}.`,
    );
  await refuseRequest(
    team,
    refused.map(({ id }) => id),
  );
}
