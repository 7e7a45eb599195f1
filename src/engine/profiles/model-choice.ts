import type { ModelInfo } from '../../models/port';
import { matchModels } from '../../models/resolve';
import { Refusal } from '../../team/model/refusal';
import type { Environment } from '../ports/environment';

export const NO_MODEL =
  'No language model is available. Sign in to GitHub Copilot, run "Muster: Add Model Endpoint" for an API key or a local model, or use an agent CLI. "Muster: Check Setup" lists them.';

const CANDIDATES_SHOWN = 30;

/** The models that a name can mean, best first. There is never a silent substitute. */
export async function resolveModel(env: Environment, written: string): Promise<[ModelInfo, ...ModelInfo[]]> {
  const models = await env.models.list();
  const [best, ...others] = matchModels(written, models, env.settings().providerPriority);
  if (best) return [best, ...others];
  if (models.length === 0) throw new Refusal('MODEL_UNAVAILABLE', NO_MODEL);
  const near = matchModels(written.replace(/^[^/:]*[/:]/, ''), models, []);
  const refs = [...new Set([...near, ...models])].slice(0, CANDIDATES_SHOWN).map(({ ref }) => ref);
  throw new Refusal(
    'MODEL_UNAVAILABLE',
    `No model matches ${JSON.stringify(written)}. Available: ${refs.join(', ')}. With none named, the usual one runs.`,
  );
}
