// Anthropic's Messages API, as Claude Code speaks it.
import { randomUUID } from 'node:crypto';
import { USAGE } from '../usage.mjs';

export const matches = (path) => /\/v1\/messages(\/count_tokens)?(\?|$)/.test(path);

const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const only = (type, content) => blocksOf(content).filter((block) => block.type === type);
const textOf = (content) =>
  only('text', content)
    .map(({ text }) => text)
    .join('\n');

/** Claude Code also sends messages with the role `system`, which is where mail in the middle of a turn is. */
function messagesOf({ role, content }) {
  const text = textOf(content);
  if (role === 'assistant')
    return [{ role, text, calls: only('tool_use', content).map(({ id, name, input }) => ({ id, name, input })) }];
  const results = only('tool_result', content).map((result) => ({
    call: result.tool_use_id,
    // For older models it adds its reminders to a result.
    output: textOf(result.content).replace(/\s*<system-reminder>[^]*/, ''),
    failed: result.is_error === true,
  }));
  return [results.length > 0 && { role: 'results', results }, text && { role: 'user', text }].filter(Boolean);
}

export function read({ model, system, messages, tools = [] }, path) {
  if (path.includes('count_tokens')) return { answer: { input_tokens: 1 } };
  return {
    model,
    system: textOf(system),
    messages: messages.flatMap(messagesOf),
    tools: tools.map(({ name }) => name),
  };
}

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export function write(response, parts, { model, body }) {
  const content = parts.map(({ kind, text, name, input }) =>
    kind === 'text' ? { type: 'text', text } : { type: 'tool_use', id: newId('toolu'), name, input },
  );
  const stop_reason = parts.some(({ kind }) => kind === 'call') ? 'tool_use' : 'end_turn';
  const usage = {
    input_tokens: USAGE.input - USAGE.cached,
    cache_read_input_tokens: USAGE.cached,
    output_tokens: USAGE.output,
  };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model, usage };
  if (!body.stream) {
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...message, content, stop_reason }));
    return;
  }

  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', { message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } });
  content.forEach((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    send('content_block_start', { index, content_block: { ...block, ...empty } });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  send('message_delta', { delta: { stop_reason }, usage });
  send('message_stop');
  response.end();
}
