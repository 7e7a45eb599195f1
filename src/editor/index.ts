import * as vscode from 'vscode';
import type { Tool } from '../tools/tool';
import { registerAgentModeTools } from './chat/agent-mode';
import { registerParticipant } from './chat/participant';
import { approvalCommands } from './commands/approval-commands';
import { checkCommands, withdrawOffers } from './commands/check-commands';
import { consentCommands } from './commands/consent-commands';
import { endpointCommands } from './commands/endpoint-commands';
import { memberCommands } from './commands/member-commands';
import { registerCommands } from './commands/register';
import { resultCommands } from './commands/result-commands';
import { setupCommands } from './commands/setup-commands';
import { lookForOrphanedTeams, storageCommands } from './commands/storage-commands';
import { taskCommands } from './commands/task-commands';
import { teamCommands } from './commands/team-commands';
import { templateCommands } from './commands/template-commands';
import { viewCommands } from './commands/view-commands';
import type { Desk } from './desk';
import { Documents } from './views/documents';
import { logEvents } from './event-log';
import { registerNotifications } from './views/notifications';
import { registerInbox } from './views/pages/inbox-view';
import { watchReadiness } from './views/readiness';
import { registerChangeFiles } from './views/review/change-files';
import { registerComments } from './views/review/comments';
import { registerRoleProblems } from './views/role-problems';
import { registerStatusBar } from './views/status-bar';
import { resumeClearedTeams } from './steering';
import type { MemberTerminals } from './views/terminal/member-terminals';
import { registerTeamTree } from './views/tree/view';

/** Registers every way in which the user meets Muster, and opens the stored teams. */
export function registerEditor(
  desk: Desk,
  tools: Tool[],
  terminals: MemberTerminals,
  log: vscode.LogOutputChannel,
): void {
  const { subscriptions } = desk.context;
  const documents = new Documents(desk.context);
  const tree = registerTeamTree(desk);
  subscriptions.push(
    logEvents(desk, log),
    registerNotifications(desk, () => tree.visible),
    registerInbox(desk),
    registerStatusBar(desk),
    watchReadiness(desk, tree),
    registerParticipant(desk),
    registerChangeFiles(desk),
    registerComments(desk),
    registerRoleProblems(desk.env),
    vscode.workspace.onDidChangeConfiguration(() => Promise.all([withdrawOffers(desk), resumeClearedTeams(desk)])),
    ...registerAgentModeTools(desk, tools),
    ...registerCommands(desk, {
      ...teamCommands(desk, documents),
      ...memberCommands(desk, terminals),
      ...taskCommands(desk),
      ...approvalCommands(desk, documents),
      ...consentCommands(desk, documents),
      ...resultCommands(desk),
      ...checkCommands(desk, documents),
      ...storageCommands(desk),
      ...setupCommands(desk, documents),
      ...endpointCommands(desk),
      ...templateCommands(desk),
      ...viewCommands(desk),
      'muster.showLog': () => log.show(),
    }),
  );
  lookForOrphanedTeams(desk).catch((error: unknown) => log.warn(String(error)));
}
