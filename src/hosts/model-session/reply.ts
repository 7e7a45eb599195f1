import type { Model, ModelRequest, ReplyPart } from '../../models/port';
import { unlessAborted } from '../../engine/unless-aborted';

export interface Reply {
  text: string;
  calls: { name: string; input: unknown }[];
}

/** Collects a streamed reply. It ends when `signal` aborts, even if the provider's stream never does. */
export async function collectReply(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<Reply> {
  const reply: Reply = { text: '', calls: [] };
  const add = (part: ReplyPart): void => {
    if (part.kind === 'call') {
      reply.calls.push({ name: part.name, input: part.input ?? {} });
    } else {
      reply.text += part.text;
      onText(part.text);
    }
  };
  const read = async (): Promise<void> => {
    for await (const part of model.stream(request, signal)) {
      signal.throwIfAborted();
      add(part);
    }
  };

  signal.throwIfAborted();
  await unlessAborted(read(), signal);
  return reply;
}
