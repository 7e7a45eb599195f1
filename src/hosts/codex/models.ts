// Lists the models that Codex shows in its own list. Codex also accepts other names, such as those of another provider.
import * as z from 'zod';
import type { Program } from '../../engine/ports/agent';
import { parseJson } from '../agent/parse-json';
import { outputOf } from '../agent/program-output';

const Catalog = z.object({ models: z.array(z.object({ slug: z.string(), visibility: z.string() })) });

export async function codexModels(program: Program, cwd: string): Promise<string[]> {
  const { answer } = await outputOf(program, ['debug', 'models'], cwd);
  const { models = [] } = parseJson(Catalog, answer) ?? {};
  return models.filter(({ visibility }) => visibility === 'list').map(({ slug }) => slug);
}
