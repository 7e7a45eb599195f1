// `muster.setup`, `muster.check` and `muster.copyFiles`. The user's answer to Muster's offer stands in for those that are
// not set. It is kept in the editor's storage, because writing `.vscode/settings.json` would change their files.
import type * as vscode from 'vscode';
import { NO_COMMANDS } from '../engine/integration/checks/project-commands';
import { projectCommands, type ProjectCommands } from '../team/merging/events';

const ANSWER = 'muster.recipe';

export const rememberCommands = (memory: vscode.Memento, answer: ProjectCommands): Thenable<void> =>
  memory.update(ANSWER, answer);

/** `set` holds only what the user has set, if only to nothing. */
export function currentCommands(
  memory: vscode.Memento,
  set: Partial<ProjectCommands> | undefined,
): ProjectCommands | undefined {
  const answer = projectCommands.safeParse(memory.get(ANSWER)).data;
  return (answer ?? set) && { ...NO_COMMANDS, ...answer, ...set };
}
