// The Check Setup action, which reports what a team could run on in this folder.
import type { Environment } from '../../engine/ports/environment';
import { applyRole } from '../../engine/profiles/apply-role';
import { readFallbacks, unknownFallbacksText } from '../../hosts/model-session/fallbacks';
import { problemSentence } from '../../presentation/settings-problems';
import type { SetupReport } from '../../presentation/setup-report';
import { priceText } from '../../presentation/spending';
import { loadCatalog } from '../../roles/catalog';
import { misspeltRolesIn } from '../../roles/misspelt-roles';
import { MODEL_HOST } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import type { Muster } from '../muster';

const checkHosts = ({ hosts }: Environment): Promise<SetupReport['hosts']> =>
  Promise.all(
    hosts.all().map(async ([name, host]) => ({
      name,
      title: host.title,
      ...(await host.check().catch((error: unknown) => ({ ready: false as const, problem: messageOf(error) }))),
    })),
  );

/** `setupMarkdown` turns the report into text. */
export async function checkSetup({ env, settings }: Muster): Promise<SetupReport> {
  const [hosts, availability] = await Promise.all([checkHosts(env), env.sandboxes.availability({ again: true })]);
  const catalog = await loadCatalog(env.workspace);
  const roles = await Promise.all(
    catalog.roles.map(async (role) => {
      const { model, roleFile } = await applyRole(env, role, MODEL_HOST);
      return { name: role.name, file: role.file, model, notApplied: roleFile?.notApplied ?? [] };
    }),
  );
  const { prices, problems, permissions, outsideSandbox = [] } = settings();
  const models = (await env.models.list()).map((model) => {
    const own = prices[model.ref];
    return { ...model, price: priceText(own ?? env.listPrice(model.ref), own !== undefined) };
  });
  const { unknown } = await readFallbacks(env);
  const unknownFallbacks = unknown.length > 0 ? unknownFallbacksText(unknown) : undefined;
  return {
    sandbox: { ...availability, permissions, outside: outsideSandbox },
    unknownFallbacks,
    hosts,
    models,
    settings: [...problems.map(problemSentence), ...(unknownFallbacks ? [unknownFallbacks] : [])],
    roles,
    problems: [...catalog.problems, ...misspeltRolesIn(catalog)],
    tools: env.editorTools.list(),
  };
}
