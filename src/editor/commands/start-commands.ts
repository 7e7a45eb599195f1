// The commands that start a team. Given a goal they start it at once, and otherwise they open the start form.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { parseAttempts } from '../../app/user-actions/attempts';
import { giveGoal, type GoalWish } from '../../app/user-actions/teams';
import { checkCanAttempt } from '../../engine/attempts';
import type { Commands, Target } from '../../presentation/command-ids';
import { MIN_ATTEMPTS } from '../../team/attempts/state';
import { MODEL_HOST } from '../../team/model/names';
import { messageOf, Refusal } from '../../team/model/refusal';
import { readProblem, readRange, readUri } from '../chat/attachments';
import type { Prefill } from '../start/start-host.lazy';
import { announceGoal, offer } from '../views/notifications';
import { followActiveEditor, startHost } from '../views/pages/start-form';
import type { TeamPage } from '../views/pages/team-page';
import { askRoles, askTemplate } from './template-commands';

type OpenForm = (prefill: Prefill) => Promise<void>;

const GIVE_TO_TEAM = 'muster.giveToTeam';

/**
 * The Explorer passes the selected files, an editor passes its file, and a quick fix passes a file and one of its
 * problems.
 */
async function readGiven(clicked: unknown, more: unknown): Promise<Prefill> {
  const editor = vscode.window.activeTextEditor;
  const uri = clicked instanceof vscode.Uri ? clicked : editor?.document.uri;
  if (!uri) throw new Refusal('NOT_FOUND', 'Open a file first, or choose one in the Explorer.');
  if (more instanceof vscode.Diagnostic) return { attachments: [await readProblem(uri, more)] };
  const chosen = Array.isArray(more) ? more.filter((one) => one instanceof vscode.Uri) : [];
  if (chosen.length > 0) return { attachments: await Promise.all(chosen.map(readUri)) };
  const range = editor?.document.uri.toString() === uri.toString() ? editor.selection : undefined;
  return { attachments: [await (range && !range.isEmpty ? readRange(new vscode.Location(uri, range)) : readUri(uri))] };
}

const problemActions: vscode.CodeActionProvider = {
  provideCodeActions: ({ uri }, _range, { diagnostics }) =>
    diagnostics
      .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
      .slice(0, 1)
      .map((diagnostic) => {
        const action = new vscode.CodeAction('Give to Team', vscode.CodeActionKind.QuickFix);
        action.command = { title: action.title, command: GIVE_TO_TEAM, arguments: [uri, diagnostic] };
        action.diagnostics = [diagnostic];
        return action;
      }),
};

/** This command is registered separately, because its arguments come from the editor and are not a `Target`. */
const registerGiveToTeam = (openForm: OpenForm): vscode.Disposable[] => [
  vscode.commands.registerCommand(GIVE_TO_TEAM, (clicked: unknown, more: unknown) =>
    readGiven(clicked, more)
      .then(openForm)
      .catch((error: unknown) => offer('warning', messageOf(error), { buttons: [], target: {} })),
  ),
  vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, problemActions, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  }),
];

export function startCommands(muster: Muster, context: vscode.ExtensionContext, page: TeamPage): Commands {
  async function openForm(prefill: Prefill): Promise<void> {
    if (!prefill.isAddingModel) await muster.open();
    page.showStart();
    await (await startHost(muster, context)).prefill(prefill);
  }
  context.subscriptions.push(followActiveEditor(), ...registerGiveToTeam(openForm));

  async function start({ text, draft, host, model }: Target, wish: Pick<GoalWish, 'template' | 'roles' | 'attempts'>) {
    if (text === undefined) {
      const { template, attempts } = wish;
      const count = Array.isArray(attempts) ? attempts.length : attempts;
      return openForm({ goal: draft, model, host: host === MODEL_HOST ? undefined : host, template, attempts: count });
    }
    const team = await giveGoal(muster, { ...wish, text, host, chosenModel: model, newTeam: true });
    const teams = await muster.open();
    if (team !== teams.selected) teams.select(team);
    announceGoal(team);
    await vscode.commands.executeCommand('muster.showTeam');
    return { team: team.id };
  }

  return {
    'muster.startTeam': (target) => start(target, {}),
    async 'muster.startAttempts'(target) {
      await muster.open();
      checkCanAttempt(muster.env);
      const { text, draft = text, attempts } = target;
      if (attempts === undefined) return start({ ...target, text: undefined, draft }, { attempts: MIN_ATTEMPTS });
      return start(target, { attempts: parseAttempts(muster, String(attempts)) });
    },
    async 'muster.startFromTemplate'(target) {
      await muster.open();
      const { text } = target;
      if (text === undefined) return start(target, { template: target.template });
      const template = target.template ?? (await askTemplate(muster));
      return start({ text }, { template, roles: await askRoles(muster, template, target.template !== undefined) });
    },
    'muster.addEndpoint': () => openForm({ isAddingModel: true }),
  };
}
