// OpenAI's Chat Completions, which pi, opencode and Copilot CLI speak.
import { randomUUID } from 'node:crypto';
import { USAGE } from '../usage.mjs';

export const matches = (path) => /\/chat\/completions(\?|$)/.test(path);

const isSystem = ({ role }) => role === 'system' || role === 'developer';

const textOf = ({ content }) =>
  Array.isArray(content) ? content.map(({ text = '' }) => text).join('\n') : (content ?? '');

const callOf = ({ id, function: made }) => ({ id, name: made.name, input: JSON.parse(made.arguments || '{}') });

export function read({ model, messages: sent, tools = [] }) {
  const messages = [];
  for (const message of sent.filter((one) => !isSystem(one))) {
    const text = textOf(message);
    if (message.role === 'assistant')
      messages.push({ role: 'assistant', text, calls: (message.tool_calls ?? []).map(callOf) });
    else if (message.role === 'user') messages.push({ role: 'user', text });
    else {
      if (!messages.at(-1).results) messages.push({ role: 'results', results: [] });
      messages.at(-1).results.push({ call: message.tool_call_id, output: text });
    }
  }
  return {
    model,
    system: sent.filter(isSystem).map(textOf).join('\n'),
    messages,
    tools: tools.map((tool) => (tool.function ?? tool.custom).name),
  };
}

export function write(response, parts, { model, body }) {
  const content = parts.flatMap((part) => (part.kind === 'text' ? [part.text] : [])).join('');
  const calls = parts
    .filter(({ kind }) => kind === 'call')
    .map(({ name, input }, index) => ({
      index,
      id: `call_${randomUUID().slice(0, 8)}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
  const message = { role: 'assistant', content, ...(calls.length > 0 && { tool_calls: calls }) };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const head = { id: `chatcmpl-${randomUUID()}`, created: 0, model };
  const usage = {
    prompt_tokens: USAGE.input,
    prompt_tokens_details: { cached_tokens: USAGE.cached },
    completion_tokens: USAGE.output,
    total_tokens: USAGE.input + USAGE.output,
  };

  if (!body.stream) {
    const completion = { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
    return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completion));
  }
  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ].map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
}
