// OpenAI's Responses, which Codex speaks. A tool in a namespace is named `namespace.tool` here.
import { randomUUID } from 'node:crypto';
import { USAGE } from '../usage.mjs';

export const matches = (path) => /\/responses(\?|$)/.test(path);

const isSystem = ({ type, role }) => type !== 'additional_tools' && (role === 'system' || role === 'developer');

const textOf = (content) => (Array.isArray(content) ? content.map(({ text = '' }) => text).join('\n') : content);

const fullName = (namespace, name) => (namespace && namespace !== 'functions' ? `${namespace}.${name}` : name);

const namesOf = (tools, namespace) =>
  tools.flatMap((tool) =>
    tool.type === 'namespace' ? namesOf(tool.tools, tool.name) : [fullName(namespace, tool.name ?? tool.type)],
  );

/** Codex puts a line on the time taken before the result of an MCP tool. */
const outputOf = ({ output }) => textOf(output).replace(/^Wall time: .*\nOutput:\n/, '');

export function read({ model, instructions = '', input, tools = [] }) {
  const messages = [];
  const last = (role, empty) => {
    if (messages.at(-1)?.role !== role) messages.push({ role, ...empty });
    return messages.at(-1);
  };
  for (const item of input.filter((one) => !isSystem(one))) {
    const { type = 'message', role, call_id: id } = item;
    if (type === 'message' && role === 'user') messages.push({ role, text: textOf(item.content) });
    else if (type === 'message') last('assistant', { text: '', calls: [] }).text += textOf(item.content);
    else if (type === 'function_call') {
      const made = { id, name: fullName(item.namespace, item.name), input: JSON.parse(item.arguments) };
      last('assistant', { text: '', calls: [] }).calls.push(made);
    } else if (type === 'function_call_output')
      last('results', { results: [] }).results.push({ call: id, output: outputOf(item) });
  }
  return {
    model,
    system: [instructions, ...input.filter(isSystem).map(({ content }) => textOf(content))].join('\n'),
    messages,
    // Codex sends its newest models their tools as part of the input.
    tools: namesOf([...tools, ...input.flatMap((item) => (item.type === 'additional_tools' ? item.tools : []))]),
  };
}

function eventsOf(part, output_index) {
  const id = randomUUID();
  if (part.kind === 'call') {
    const [name, namespace] = part.name.split('.').reverse();
    const item = {
      type: 'function_call',
      call_id: `call_${id}`,
      namespace,
      name,
      arguments: JSON.stringify(part.input),
    };
    return [{ type: 'response.output_item.done', output_index, item }];
  }
  const item = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [] };
  const content = [{ type: 'output_text', text: part.text }];
  return [
    { type: 'response.output_item.added', output_index, item },
    { type: 'response.output_text.delta', output_index, item_id: item.id, content_index: 0, delta: part.text },
    { type: 'response.output_item.done', output_index, item: { ...item, content } },
  ];
}

export function write(response, parts) {
  const id = `resp_${randomUUID()}`;
  const usage = {
    input_tokens: USAGE.input,
    input_tokens_details: { cached_tokens: USAGE.cached },
    output_tokens: USAGE.output,
    total_tokens: USAGE.input + USAGE.output,
  };
  const events = [
    { type: 'response.created', response: { id } },
    ...parts.flatMap(eventsOf),
    { type: 'response.completed', response: { id, usage } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}
