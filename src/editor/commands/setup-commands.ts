import * as vscode from 'vscode';
import { usableHosts } from '../../engine/admission';
import type { Environment } from '../../engine/environment';
import { MODEL_HOST } from '../../team/names';
import { messageOf } from '../../team/refusal';
import type { Desk } from '../desk';
import type { Documents } from '../documents';
import { paragraphs, table } from '../texts/summaries';
import { choose } from './asking';
import type { Commands } from './ids';

/** Asks only where there is a choice. With no model and no agent, the model host's refusal says how to get either. */
export async function askHost(env: Environment, title: string): Promise<string> {
  const usable = await usableHosts(env);
  if (usable.every(([name]) => name === MODEL_HOST)) return MODEL_HOST;
  const choices = usable.map(([name, host]) => ({ label: host.title, description: name, value: name }));
  return choose(title, choices, '');
}

async function setupMarkdown({ hosts, models }: Environment): Promise<string> {
  const rows = await Promise.all(
    hosts.all().map(async ([name, host]) => {
      const found = await host
        .check()
        .catch((error: unknown) => ({ ready: false as const, problem: messageOf(error) }));
      return [
        host.title,
        name,
        ...(found.ready ? [['Ready', found.version].filter(Boolean).join(', '), ''] : ['Not ready', found.problem]),
      ];
    }),
  );
  const listed = (await models.list()).map(({ name, ref, maxInputTokens }) => [name, ref, `${maxInputTokens} tokens`]);
  return paragraphs(
    '# Muster setup',
    'One host that is ready is enough. Whether an agent is logged in shows only when it runs.',
    table(['Host', 'Name', 'State', 'What to do'], rows),
    '## Language models',
    listed.length > 0 ? table(['Model', 'Name', 'Context'], listed) : 'The editor has none.',
  );
}

export const setupCommands = ({ env }: Desk, documents: Documents): Commands => ({
  async 'muster.checkSetup'() {
    const progress = { location: vscode.ProgressLocation.Window, title: 'Muster: checking models and agents' };
    await documents.showMarkdown('Setup.md', await vscode.window.withProgress(progress, () => setupMarkdown(env)));
  },
});
