// `muster.setup`, `muster.check` and `muster.copyFiles`. The user's answer to Muster's offer stands in for those that are
// not set. It is kept in the editor's storage, because writing `.vscode/settings.json` would change their files.
import type * as vscode from 'vscode';
import { NO_RECIPE } from '../engine/workshop/recipe';
import { recipe, type Recipe } from '../team/merging/events';

const ANSWER = 'muster.recipe';

export const rememberRecipe = (memory: vscode.Memento, answer: Recipe): Thenable<void> => memory.update(ANSWER, answer);

/** `set` holds only what the user has set, if only to nothing. */
export function currentRecipe(memory: vscode.Memento, set: Partial<Recipe> | undefined): Recipe | undefined {
  const answer = recipe.safeParse(memory.get(ANSWER)).data;
  return (answer ?? set) && { ...NO_RECIPE, ...answer, ...set };
}
