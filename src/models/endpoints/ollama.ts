// Ollama's list of models has no context size, since that is set when a model is loaded.
import * as z from 'zod';
import type { Connection } from './endpoint';

const TIMEOUT_MS = 5000;

const loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.int().positive() })) });

/** The context of a model that has just answered, or nothing if the server is not Ollama. */
export async function loadedContext({ api, url }: Connection, id: string): Promise<number | undefined> {
  if (api !== 'openai' || !url.endsWith('/v1')) return undefined;
  const { fetchWith } = await import('./http.lazy');
  const answer = await fetchWith('')(url.replace(/v1$/, 'api/ps'), { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.json())
    .catch(() => undefined);
  return loaded.safeParse(answer).data?.models.find(({ name }) => name === id)?.context_length;
}
