import * as vscode from 'vscode';
import { usableHosts } from '../../engine/profiles/resolve-profile';
import { applyRole } from '../../engine/profiles/apply-role';
import type { Environment } from '../../engine/ports/environment';
import { loadCatalog } from '../../roles/catalog';
import { excerpt, paragraphs } from '../../team/model/text';
import { MODEL_HOST } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import type { Desk } from '../desk';
import type { Documents } from '../views/documents';
import { modelsInQuestion, rememberModel } from '../adapters/fallback-model';
import { table } from '../../presentation/summaries';
import { choose, type Choice } from './asking';
import type { Commands } from '../../presentation/command-ids';

/**
 * Asks only where there is a choice, and then also for the model if that would be the next question. With no model and
 * no agent, the model host's refusal says how to get either.
 */
export async function askHost({ env, context }: Desk, title: string): Promise<string> {
  const usable = await usableHosts(env);
  if (usable.every(([name]) => name === MODEL_HOST)) return MODEL_HOST;
  const models = env.settings().defaultModel ? [] : await modelsInQuestion(context.globalState, env.models);
  const choices = usable.flatMap(([host, { title: label }]): Choice<{ host: string; model?: string }>[] =>
    host === MODEL_HOST && models.length > 1
      ? models.map(({ name, ref }) => ({ label: name, description: ref, value: { host, model: ref } }))
      : [{ label, description: host, value: { host } }],
  );
  const { host, model } = await choose(title, choices, '');
  if (model !== undefined) await rememberModel(context.globalState, model);
  return host;
}

/** Asks only where there are role files. */
export async function askRole({ workspace }: Environment, title: string): Promise<string | undefined> {
  const { roles } = await loadCatalog(workspace);
  if (roles.length === 0) return undefined;
  const choices = roles.map(({ name, description }) => ({ label: name, description, value: name }));
  return choose<string | undefined>(title, [{ label: 'No role', value: undefined }, ...choices], '');
}

async function rolesMarkdown(env: Environment): Promise<string> {
  const { roles, problems } = await loadCatalog(env.workspace);
  const rows = await Promise.all(
    roles.map(async (role) => {
      const { model = '', roleFile } = await applyRole(env, role, MODEL_HOST);
      return [role.name, role.file, model, roleFile?.notApplied.join('; ') ?? ''];
    }),
  );
  const faults = problems.map(({ file, line, cause }) => [`${file}, line ${line}`, cause]);
  return paragraphs(
    rows.length > 0 ? table(['Role', 'File', 'Model', 'Not applied'], rows) : 'There is no role file.',
    faults.length > 0 && table(['Cannot be used', 'Why'], faults),
  );
}

async function setupMarkdown(env: Environment): Promise<string> {
  const { hosts, models, editorTools } = env;
  const tools = editorTools.list().map(({ name, description }) => [name, excerpt(description, 100)]);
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
    listed.length > 0
      ? table(['Model', 'Name', 'Context'], listed)
      : 'There is none. "Muster: Add Model Endpoint" adds one.',
    '## Roles',
    await rolesMarkdown(env),
    "## The editor's tools",
    'A role or `muster.memberTools` gives these to model sessions.',
    tools.length > 0 ? table(['Tool', 'What it does'], tools) : 'There is none.',
  );
}

export const setupCommands = ({ env }: Desk, documents: Documents): Commands => ({
  async 'muster.checkSetup'() {
    const progress = { location: vscode.ProgressLocation.Window, title: 'Muster: checking models and agents' };
    await documents.showMarkdown('Setup.md', await vscode.window.withProgress(progress, () => setupMarkdown(env)));
  },
});
