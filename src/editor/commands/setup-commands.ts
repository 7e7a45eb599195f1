import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { checkSetup } from '../../app/user-actions/doctor';
import type { Environment } from '../../engine/ports/environment';
import { usableHosts } from '../../engine/profiles/resolve-profile';
import type { Commands } from '../../presentation/command-ids';
import { setupMarkdown } from '../../presentation/setup-report';
import { loadCatalog } from '../../roles/catalog';
import { MODEL_HOST } from '../../team/model/names';
import { modelsInQuestion, rememberModel } from '../adapters/fallback-model';
import type { Documents } from '../views/documents';
import { choose, type Choice } from './dialogs';

/**
 * Asks for the host only if there is a choice. If the user would be asked for a model next, the models are offered in
 * the same list. With no model and no agent it returns the model host, whose error explains how to get one.
 */
export async function askHost({ env }: Muster, globalState: vscode.Memento, title: string): Promise<string> {
  const usable = await usableHosts(env);
  if (usable.every(([name]) => name === MODEL_HOST)) return MODEL_HOST;
  const models = env.settings().defaultModel ? [] : await modelsInQuestion(globalState, env.models);
  const choices = usable.flatMap(([host, { title: label }]): Choice<{ host: string; model?: string }>[] =>
    host === MODEL_HOST && models.length > 1
      ? models.map(({ name, ref }) => ({ label: name, description: ref, value: { host, model: ref } }))
      : [{ label, description: host, value: { host } }],
  );
  const { host, model } = await choose(title, choices, '');
  if (model !== undefined) await rememberModel(globalState, model);
  return host;
}

/** Asks only where there are role files. */
export async function askRole({ workspace }: Environment, title: string): Promise<string | undefined> {
  const { roles } = await loadCatalog(workspace);
  if (roles.length === 0) return undefined;
  const choices = roles.map(({ name, description }) => ({ label: name, description, value: name }));
  return choose<string | undefined>(title, [{ label: 'No role', value: undefined }, ...choices], '');
}

export const setupCommands = (muster: Muster, documents: Documents): Commands => ({
  async 'muster.checkSetup'() {
    const progress = {
      location: vscode.ProgressLocation.Window,
      title: 'Muster: checking models, agents and the sandbox',
    };
    const report = await vscode.window.withProgress(progress, () => checkSetup(muster));
    await documents.showMarkdown('Setup.md', setupMarkdown(report));
  },
});
