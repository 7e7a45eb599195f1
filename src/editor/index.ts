import type * as vscode from 'vscode';
import type { Muster } from '../app';
import type { Disposable } from '../engine/emitter';
import { headline } from '../presentation/event-headline';
import { oneLine } from '../presentation/plain';
import { registerAgentModeTools } from './chat/agent-mode';
import { registerParticipant } from './chat/participant';
import { approvalCommands } from './commands/approval-commands';
import { attemptCommands } from './commands/attempt-commands';
import { backgroundCommands } from './commands/background-commands';
import { checkCommands } from './commands/check-commands';
import { consentCommands } from './commands/consent-commands';
import { endpointCommands } from './commands/endpoint-commands';
import { memberCommands } from './commands/member-commands';
import { registerCommands } from './commands/register';
import { resultCommands } from './commands/result-commands';
import { setupCommands } from './commands/setup-commands';
import { startCommands } from './commands/start-commands';
import { lookForOrphanedTeams, storageCommands } from './commands/storage-commands';
import { taskCommands } from './commands/task-commands';
import { teamCommands } from './commands/team-commands';
import { templateCommands } from './commands/template-commands';
import { viewCommands } from './commands/view-commands';
import { Documents } from './views/documents';
import { registerNotifications } from './views/notifications';
import { registerInbox } from './views/pages/inbox-view';
import { TeamPage } from './views/pages/team-page';
import { watchReadiness } from './views/readiness';
import { registerReview } from './views/review';
import { ChangeTabs } from './views/review/change-tabs';
import { registerRoleProblems } from './views/role-problems';
import { registerSettingsProblems, settingsCommands } from './views/settings-problems';
import { registerStatusBar } from './views/status-bar';
import { registerTeamTree } from './views/team-tree';
import type { MemberTerminals } from './views/terminal/member-terminals';
import { registerWorktreeFiles } from './views/worktree-files';

const logEvents = (muster: Muster, log: vscode.LogOutputChannel): Disposable =>
  muster.onChange(({ team, events = [] }) => {
    for (const event of events) {
      const text = headline(event);
      if (text) log.info(oneLine(`${team.state.name}: ${text}`, 400));
      else log.trace(`${team.id}: ${event.type}`);
    }
  });

/** Registers all of Muster's commands, views and chat features, and opens the stored teams. */
export function registerEditor(
  muster: Muster,
  context: vscode.ExtensionContext,
  terminals: MemberTerminals,
  log: vscode.LogOutputChannel,
): void {
  const { subscriptions, globalState } = context;
  const globalStorage = context.globalStorageUri.fsPath;
  /** The ids of the teams that a chat reply is showing. */
  const followed: string[] = [];
  const documents = new Documents(context);
  const page = new TeamPage(muster, context);
  const changeTabs = new ChangeTabs(muster, context.workspaceState);
  const tree = registerTeamTree(muster, subscriptions);
  subscriptions.push(
    logEvents(muster, log),
    registerNotifications(
      muster,
      (id) => followed.includes(id) || page.teamInView === id,
      () => tree.visible,
    ),
    registerInbox(muster, context),
    registerStatusBar(muster),
    watchReadiness(muster, tree),
    registerParticipant(muster, followed, globalState),
    registerReview(muster, changeTabs),
    registerWorktreeFiles(),
    registerRoleProblems(muster.env),
    registerSettingsProblems(muster),
    ...registerAgentModeTools(muster),
    ...registerCommands(muster, {
      ...startCommands(muster, context, page),
      ...teamCommands(muster, documents, globalState),
      ...attemptCommands(muster),
      ...backgroundCommands(muster),
      ...memberCommands(muster, terminals),
      ...taskCommands(muster),
      ...approvalCommands(muster, documents),
      ...consentCommands(muster, documents),
      ...resultCommands(muster, changeTabs),
      ...checkCommands(muster, documents),
      ...storageCommands(muster, globalStorage),
      ...setupCommands(muster, documents),
      ...endpointCommands(muster, context.secrets),
      ...settingsCommands(muster),
      ...templateCommands(muster),
      ...viewCommands(muster, context, page),
      'muster.showLog': () => log.show(),
    }),
  );
  lookForOrphanedTeams(muster, globalStorage).catch((error: unknown) => log.warn(String(error)));
}
