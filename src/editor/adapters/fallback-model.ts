// Chooses the model for a member when no call, team or setting names one. It is the model selected in Chat, or else the
// user is asked once.
import * as vscode from 'vscode';
import { billingNote } from '../../models/copilot';
import type { ModelInfo, Models } from '../../models/port';
import { Refusal } from '../../team/model/refusal';

const KEY = 'muster.model';

export const rememberModel = (memento: vscode.Memento, ref: string): Thenable<void> => memento.update(KEY, ref);

export const rememberedModel = (memento: vscode.Memento): string | undefined => memento.get(KEY);

/** Returns just the remembered model if it is still available, and otherwise all models. */
export async function modelsInQuestion(memento: vscode.Memento, models: Models): Promise<ModelInfo[]> {
  const available = await models.list();
  const remembered = available.find(({ ref }) => ref === rememberedModel(memento));
  return remembered ? [remembered] : available;
}

export async function fallbackModel(memento: vscode.Memento, models: Models): Promise<string | undefined> {
  const available = await modelsInQuestion(memento, models);
  if (available.length <= 1) return available[0]?.ref;

  const picked = await vscode.window.showQuickPick(
    available.map(({ name, ref }) => ({ label: name, description: ref, ref })),
    {
      title: 'Muster: Choose a Model',
      placeHolder: available.some(({ ref }) => billingNote(ref))
        ? 'Each request may be billed. Copilot may count every step as a premium request'
        : 'Each request may be billed by its provider',
      matchOnDescription: true,
      ignoreFocusOut: true,
    },
  );
  if (!picked) throw new Refusal('MODEL_UNAVAILABLE', 'No model was chosen. Choose one, or set muster.defaultModel.');
  await rememberModel(memento, picked.ref);
  return picked.ref;
}
