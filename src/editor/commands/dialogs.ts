// Dialogs that ask for a command's missing arguments and show its result.
import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { isPressed } from '../../presentation/click-token';
import type { Target } from '../../presentation/command-ids';
import { inWidget, visible } from '../../presentation/plain';
import { boardOf, statusText, taskStanding } from '../../presentation/summaries';
import { findMember } from '../../team/members/find-member';
import { Refusal } from '../../team/model/refusal';
import type { Member, Task } from '../../team/model/state';
import { findTask } from '../../team/tasks/board';
import type { Documents } from '../views/documents';
import { fitsDialog } from '../views/request-prompts';
import { promptForItem, promptForText, type TextPrompt } from './quick-input';

/** Thrown when the user closes a prompt. The command then ends without showing a message. */
export class Dismissed extends Refusal {
  static override readonly className = 'Dismissed';

  constructor() {
    super('CANCELLED', 'Cancelled.');
  }
}

export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Dismissed();
  return answer;
}

export const askText = async (prompt: TextPrompt): Promise<string> => answered(await promptForText(prompt));

export interface Choice<T> {
  label: string;
  description?: string;
  value: T;
}

/** `none` is the refusal when there is nothing to choose from. */
export async function choose<T>(title: string, choices: Choice<T>[], none: string): Promise<T> {
  if (choices.length === 0) throw new Refusal('NOT_FOUND', none);
  const items = choices.map(({ label, description = '', value }) => ({
    label: inWidget(label, 120),
    description: inWidget(description, 120),
    value,
  }));
  return answered(await promptForItem(title, items)).value;
}

export async function confirm(question: string, detail: string, button: string): Promise<void> {
  answered(await vscode.window.showWarningMessage(inWidget(question), { modal: true, detail }, button));
}

/** Asks with the whole of `text` in view: in a dialog, or else in an editor named `path`. */
export async function askAbout(
  documents: Documents,
  { question, text, path }: { question: string; text: string; path: string },
  buttons: string[],
): Promise<string | undefined> {
  const detail = visible(text);
  const fits = fitsDialog(detail);
  if (!fits) await documents.showText(path, detail);
  return vscode.window.showWarningMessage(question, fits ? { modal: true, detail } : {}, ...buttons);
}

export async function askMember(
  team: Team,
  target: Target,
  title: string,
  fits: (member: Member) => boolean = () => true,
): Promise<Member> {
  if (target.member !== undefined) return findMember(team.state, target.member);
  const choices = team.state.roster
    .filter(fits)
    .map((value) => ({ label: value.name, description: statusText(team.viewOf(value)), value }));
  return choose(title, choices, `${title}: this does not apply to any member of ${team.state.name} right now.`);
}

export async function askTask({ state }: Team, target: Target, title: string): Promise<Task> {
  if (target.task !== undefined) return findTask(state, target.task);
  const choices = boardOf(state).map((value) => ({
    label: value.subject,
    description: `${value.id}, ${taskStanding(state, value)}`,
    value,
  }));
  return choose(title, choices, 'The board is empty.');
}

export async function confirmUnlessPressed(target: Target, ...dialog: Parameters<typeof confirm>): Promise<void> {
  if (!isPressed(target)) await confirm(...dialog);
}

export const say = (sentence: string): void => void vscode.window.showInformationMessage(inWidget(sentence));

export async function saveAs(name: string, text: string, filters: Record<string, string[]>): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const uri = answered(
    await vscode.window.showSaveDialog({
      title: `Save ${name}`,
      defaultUri: folder && vscode.Uri.joinPath(folder, name),
      filters,
    }),
  );
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await vscode.window.showTextDocument(uri);
}
