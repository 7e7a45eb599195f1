// What the buttons and the message box of a team's page do.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { markMailRead, sendMessage } from '../../../app/user-actions/members';
import { checkFiles } from '../../../app/user-actions/result';
import { updateTask } from '../../../app/user-actions/tasks';
import { giveGoal } from '../../../app/user-actions/teams';
import { withClickToken } from '../../../presentation/click-token';
import { visible } from '../../../presentation/plain';
import { USER } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import { inboxOf } from '../../../team/model/state';
import { findTask } from '../../../team/tasks/board';
import type { Outcome } from '../../../view-messages/inbox';
import type { FromTeamPage } from '../../../view-messages/team-page-requests';
import { openLinkedFile } from './file-links';
import { press } from './inbox-view';

type Say = Extract<FromTeamPage, { type: 'say' }>;

export async function say(muster: Muster, { id, team: teamId, content, answers }: Say): Promise<Outcome> {
  try {
    const team = await muster.team(teamId);
    if (answers) await sendMessage(muster, team, answers.member, content, { replyTo: answers.message });
    else await giveGoal(muster, { text: content, team });
    return { type: 'outcome', id, isSent: true, text: 'Sent.' };
  } catch (error) {
    return { type: 'outcome', id, isSent: false, text: visible(messageOf(error)) };
  }
}

export async function act(
  muster: Muster,
  request: Exclude<FromTeamPage, Say | { type: 'ready' | 'want' | 'revealed' }>,
): Promise<unknown> {
  if (request.type === 'list-archived') return (await muster.open()).load({ archived: true });
  if (request.type === 'run') {
    const { command, team, task, member, change, files } = request;
    return vscode.commands.executeCommand(`muster.${command}`, { team, task, member, change, files });
  }
  const team = await muster.team(request.team);
  switch (request.type) {
    case 'open-file':
      return openLinkedFile(team, request);
    case 'press':
      return press(team, request);
    case 'read':
      return markMailRead(team, [...inboxOf(team.state, USER).queued]).catch(team.logError);
    case 'check-files':
      return checkFiles(team, request.files);
    case 'assign': {
      const { task, revision, owner } = request;
      return updateTask(muster, team, { id: task, revision }, { action: 'reassign', owner });
    }
    case 'act-on-task': {
      const { actionsFor } = await import('../../../presentation/view-models/team-page.lazy');
      const action = actionsFor(team, findTask(team.state, request.task)).find(({ title }) => title === request.action);
      return (
        action && vscode.commands.executeCommand(action.command, withClickToken({ team: team.id, task: request.task }))
      );
    }
  }
}
