// Lists and checks pi's models. Given an unknown name, pi would pick a provider that it is not logged in to, or invent
// a model.
import type { AgentDriver, Program } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { outputOf } from '../agent/program-output';

const MODELS_SHOWN = 30;
/** As in `sonnet:high`. */
const THINKING_SUFFIX = /:(off|minimal|low|medium|high|xhigh|max)$/;

/** pi lists those that it is logged in to, in a table whose first two columns are the provider and the id. */
async function listModels(program: Program, cwd: string): Promise<string[]> {
  const { answer } = await outputOf(program, ['--list-models'], cwd);
  const rows = answer.split('\n').map((line) => line.trim().split(/ {2,}/));
  const header = rows.findIndex(([provider, id]) => provider === 'provider' && id === 'model');
  return header < 0 ? [] : rows.slice(header + 1).flatMap(([provider, id]) => (id ? `${provider ?? ''}/${id}` : []));
}

/** pi takes any part of an id, with or without its provider in front. */
function isNamedBy(written: string, model: string): boolean {
  const wanted = written.trim().toLowerCase().replace(THINKING_SUFFIX, '');
  const provider = model.slice(0, model.indexOf('/') + 1).toLowerCase();
  const id = model.slice(provider.length).toLowerCase();
  return id.includes(wanted) || (wanted.startsWith(provider) && id.includes(wanted.slice(provider.length)));
}

export const piModels = (program: () => Program): Pick<AgentDriver, 'models' | 'checkModel'> => ({
  models: (cwd) => listModels(program(), cwd),
  async checkModel(written, cwd) {
    const models = await listModels(program(), cwd);
    // An empty list means that pi is not logged in, which it reports itself when it starts.
    if (models.length === 0 || models.some((model) => isNamedBy(written, model))) return;
    const more = models.length > MODELS_SHOWN ? ' and more' : '';
    throw new ExpectedError(
      `pi has no model ${JSON.stringify(written)}. It has: ${models.slice(0, MODELS_SHOWN).join(', ')}${more}. ` +
        "To use another model, add its provider with /login in pi, or add the model to pi's models.json.",
    );
  },
});
