import type { Connection, EndpointModel } from './endpoint';
import { streamFrom } from './stream';

const TOOL = {
  name: 'report_ready',
  description: 'Tells the editor that you are ready.',
  inputSchema: { type: 'object', properties: { ready: { type: 'boolean' } }, required: ['ready'] },
};

/** Makes one small request, and gives whether the model called the tool that it was asked to. Throws `ModelError`. */
export async function callsTools(
  connection: Connection,
  model: EndpointModel & { id: string },
  signal: AbortSignal,
): Promise<boolean> {
  const messages = [{ role: 'user' as const, text: `Call the tool ${TOOL.name} with ready set to true.` }];
  let hasCalled = false;
  for await (const part of streamFrom(connection, model, { messages, tools: [TOOL] }, signal))
    hasCalled ||= part.kind === 'call';
  return hasCalled;
}
