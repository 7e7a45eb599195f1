// Asking which model and thinking level a member on an agent CLI is to have.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { AgentChoice } from '../../engine/goals';
import { askText, choose, type Choice } from './dialogs';

type ModelChoice = { kind: 'as-set' | 'thinking-only' | 'typed' } | { kind: 'listed'; model: string };

/** Returns undefined if the host is not an agent CLI. Pressing Enter once keeps the agent's own settings. */
export async function askAgentChoice({ env }: Muster, name: string | undefined): Promise<AgentChoice | undefined> {
  const host = name === undefined ? undefined : env.hosts.get(name);
  if (!host?.choices) return undefined;
  const { title } = host;
  const progress = { location: vscode.ProgressLocation.Window, title: `Muster: asking ${title} for its models` };
  const { models, thinkingLevels } = await vscode.window.withProgress(progress, host.choices);

  const thinkingOnly: Choice<ModelChoice> = {
    label: 'Its own model, with a thinking level…',
    value: { kind: 'thinking-only' },
  };
  const picked = await choose<ModelChoice>(
    `Which model should ${title} use?`,
    [
      { label: 'Its own model', description: `as ${title} is set to`, value: { kind: 'as-set' } },
      ...(thinkingLevels.length > 0 ? [thinkingOnly] : []),
      ...models.map((model): Choice<ModelChoice> => ({ label: model, value: { kind: 'listed', model } })),
      { label: 'Another model…', value: { kind: 'typed' } },
    ],
    '',
  );
  if (picked.kind === 'as-set') return {};
  const typed =
    picked.kind === 'typed' && (await askText({ title, prompt: `The model's name, as ${title} writes it` })).trim();
  const model = picked.kind === 'listed' ? picked.model : typed || undefined;
  if (thinkingLevels.length === 0) return { model };
  const levels = thinkingLevels.map((value) => ({ label: value, value }));
  const asSet = { label: 'Its own level', description: `as ${title} is set to`, value: undefined };
  return { model, thinking: await choose(`How hard should ${title} think?`, [asSet, ...levels], '') };
}
