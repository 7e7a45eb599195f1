// Tests a new endpoint. Many servers accept a first request but refuse the second, so the test makes a tool call and
// returns its result.
import type { PromptMessage, ToolSpec } from '../port';
import { streamFrom, type Target } from './stream';

type Reply = Extract<PromptMessage, { role: 'assistant' }>;

const TOOL: ToolSpec = {
  name: 'report_ready',
  description: 'Tells the editor that you are ready.',
  inputSchema: { type: 'object', properties: { ready: { type: 'boolean' } }, required: ['ready'] },
};

const OPENING: PromptMessage[] = [
  { role: 'user', text: 'You are checking that your tools work.' },
  { role: 'user', text: `Call the tool ${TOOL.name} with ready set to true. Then say "done".` },
];

async function replyTo(target: Target, messages: PromptMessage[], signal: AbortSignal): Promise<Reply> {
  const reply: Reply = { role: 'assistant', text: '', calls: [] };
  for await (const part of streamFrom(target, { messages, tools: [TOOL] }, signal)) {
    if (part.kind === 'text') reply.text += part.text;
    if (part.kind === 'thoughts') reply.thoughts = part.thoughts;
    if (part.kind === 'call') reply.calls.push({ id: `call0000${reply.calls.length}`, ...part });
  }
  return reply;
}

/** Returns whether the model called the tool that it was asked to, and then took its result. Throws `ModelError`. */
export async function callsTools(
  connection: Target['connection'],
  model: Target['model'],
  signal: AbortSignal,
): Promise<boolean> {
  const target: Target = { connection, model, demands: new Set() };
  const reply = await replyTo(target, OPENING, signal);
  if (reply.calls.length === 0) return false;
  const results = reply.calls.map(({ id }) => ({ call: id, output: 'Noted.' }));
  await replyTo(target, [...OPENING, reply, { role: 'results', results }], signal);
  return true;
}
