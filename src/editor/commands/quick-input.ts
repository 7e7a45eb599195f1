// Input boxes and lists that can follow one another without losing the keyboard.
import * as vscode from 'vscode';

export interface TextPrompt {
  title: string;
  prompt?: string;
  value?: string;
  /** Says what is wrong with an answer, if anything is. */
  validateInput?: (text: string) => string | undefined;
}

/**
 * Gives undefined if the user closes the prompt. `accepted` gives undefined while there is no valid answer.
 *
 * `showInputBox` and `showQuickPick` close before they give their answer. The editor then returns the focus to the team
 * page, which takes it late, when the command's next prompt is already open. Here an answered prompt stays open just
 * long enough for the next one to replace it.
 */
function answerOf<T>(
  input: vscode.QuickInput & { onDidAccept: vscode.Event<void> },
  accepted: () => T | undefined,
): Promise<T | undefined> {
  return new Promise<T | undefined>((resolve) => {
    input.onDidAccept(() => {
      const answer = accepted();
      if (answer !== undefined) resolve(answer);
    });
    input.onDidHide(() => resolve(undefined));
    input.show();
  }).finally(() => setTimeout(() => input.dispose()));
}

export function promptForText({ title, prompt, value = '', validateInput }: TextPrompt): Promise<string | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), { title, prompt, value, ignoreFocusOut: true });
  const isValid = (): boolean => (box.validationMessage = validateInput?.(box.value)) === undefined;
  box.onDidChangeValue(isValid);
  return answerOf(box, () => (isValid() ? box.value : undefined));
}

export function promptForItem<T extends vscode.QuickPickItem>(title: string, items: T[]): Promise<T | undefined> {
  const list = Object.assign(vscode.window.createQuickPick<T>(), { title, items, matchOnDescription: true });
  return answerOf(list, () => list.selectedItems[0]);
}
