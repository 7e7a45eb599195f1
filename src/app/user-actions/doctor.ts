// Check Setup: what a team could run on here.
import type { Environment } from '../../engine/ports/environment';
import { applyRole } from '../../engine/profiles/apply-role';
import type { SetupReport } from '../../presentation/setup-report';
import { loadCatalog } from '../../roles/catalog';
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

/** `setupMarkdown` puts it into words. */
export async function checkSetup({ env }: Muster): Promise<SetupReport> {
  const hosts = await checkHosts(env);
  const catalog = await loadCatalog(env.workspace);
  const roles = await Promise.all(
    catalog.roles.map(async (role) => {
      const { model, roleFile } = await applyRole(env, role, MODEL_HOST);
      return { name: role.name, file: role.file, model, notApplied: roleFile?.notApplied ?? [] };
    }),
  );
  return { hosts, models: await env.models.list(), roles, problems: catalog.problems, tools: env.editorTools.list() };
}
