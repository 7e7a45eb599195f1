// What is asked before a team starts from a template, and saving a team as one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { roleQuestionFor, type ChosenRoles } from '../../app/template-roles';
import { templateText } from '../../engine/profiles/saved-template';
import type { Commands } from '../../presentation/command-ids';
import { PAUSE_TEAM } from '../../presentation/notifications';
import { inWidget, oneLine, visible } from '../../presentation/plain';
import { loadCatalog, shippedTemplates } from '../../roles/catalog';
import { TEMPLATE_FOLDER } from '../../roles/places';
import { nameForRole } from '../../roles/template';
import { replaceFile } from '../../workspace/replace-file';
import { offer } from '../views/notifications';
import { answered, askText, choose, confirm } from './dialogs';

const notEmpty = (text: string): string | undefined => (text.trim() ? undefined : 'This cannot be empty.');

export async function askTemplate({ env: { workspace } }: Muster): Promise<string> {
  const catalog = await loadCatalog(workspace);
  const choices = [...catalog.templates, ...(await shippedTemplates(catalog))].map(
    ({ name, description, members }) => ({
      label: name,
      description: description ?? members.map((member) => member.name).join(', '),
      value: name,
    }),
  );
  return choose('Start Team from Template', choices, '');
}

/**
 * A program that passed all the arguments must not be blocked by a dialog, so in that case the user only gets a
 * warning.
 */
export async function askRoles(
  { env: { workspace } }: Muster,
  template: string,
  isByProgram: boolean,
): Promise<ChosenRoles | undefined> {
  const asked = await roleQuestionFor(workspace, template);
  if (!asked) return undefined;
  if (isByProgram) {
    offer('warning', asked.detail, { buttons: [PAUSE_TEAM], target: {} });
    return asked.asWritten.value;
  }
  const buttons = [asked.nearest, asked.asWritten].map(({ label, value }) => ({ title: oneLine(label), value }));
  const options = { modal: true, detail: visible(asked.detail) };
  return answered(await vscode.window.showWarningMessage(inWidget(asked.question), options, ...buttons)).value;
}

export function templateCommands(muster: Muster): Commands {
  const { workspace } = muster.env;

  return {
    async 'muster.saveTemplate'(target) {
      const team = await muster.shown(target.team);
      const title = 'Save Team as Template';
      const name = (
        target.text ??
        (await askText({ title, prompt: "The template's name", value: team.state.name, validateInput: notEmpty }))
      ).trim();
      const text = await templateText(team, name);
      const file = `${TEMPLATE_FOLDER}/${nameForRole(name, []).toLowerCase()}.yaml`;
      const path = join(workspace.root, file);
      if (existsSync(path)) await confirm(`Replace ${file}?`, 'A template of that name is there already.', 'Replace');
      await replaceFile(path, Buffer.from(text));
      await vscode.window.showTextDocument(
        vscode.Uri.joinPath(vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(workspace.root), file),
      );
      return { file };
    },
  };
}
