// The Responses API of OpenAI and of Azure, with reasoning models that keep nothing between requests.
import { azureErrors, openAiErrors } from './errors.mjs';
import { addResult, checkPairs, demand, inHalves, onlyFields, textOf } from './rules.mjs';

const FIELDS = [
  'model',
  'input',
  'tools',
  'tool_choice',
  'stream',
  'store',
  'include',
  'reasoning',
  'max_output_tokens',
];

function checkItem(item, before, next, { model }, server) {
  const { type, id, encrypted_content: sealed } = item;
  // anomalyco/opencode#7724
  const notStored = `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`;
  demand(type !== 'item_reference' && (type !== 'reasoning' || sealed), notStored, 404);
  if (type === 'reasoning') {
    // The wording is from openai/codex#8145. Here, encrypted content from any other model is refused.
    demand(server.hasMade(model, sealed), `The encrypted content ${sealed} could not be verified.`);
    // continuedev/continue#8933
    demand(
      next?.type === 'function_call' || next?.role === 'assistant',
      `Item '${id}' of type 'reasoning' was provided without its required following item.`,
    );
  }
  // continuedev/continue#12620
  if (item.role === 'assistant' && id)
    demand(
      before?.id === id.replace('msg_', 'rs_'),
      `Item '${id}' of type 'message' was provided without its required 'reasoning' item.`,
    );
}

/** Unless a tool says `strict: false`, all its parameters are made required, and filled in: vercel/ai#11869. */
function argumentsOf({ name, input }, tools) {
  const { strict, parameters } = tools.find((tool) => tool.name === name);
  const filled = strict === false ? [] : Object.keys(parameters.properties ?? {}).map((field) => [field, '']);
  return JSON.stringify({ ...Object.fromEntries(filled), ...input });
}

export const openAiResponses = {
  path: /^\/v1\/responses$/,
  keyIn: ({ authorization }) => authorization?.replace('Bearer ', ''),
  ...openAiErrors,
  keepAlive: 'event: keepalive\ndata: {"type":"keepalive","sequence_number":0}\n\n',
  callId: ({ mark }, index) => `call_${mark}_${index}`,
  read(request, server) {
    const { body } = request;
    // pydantic/pydantic-ai#3653
    onlyFields(body, FIELDS, (field) => `Unknown parameter: '${field}'.`);
    const messages = [];
    body.input.forEach((item, index) => {
      checkItem(item, body.input[index - 1], body.input[index + 1], request, server);
      if (item.type === 'reasoning') return;
      if (item.type === 'function_call_output') return addResult(messages, item.call_id, item.output);
      if (item.role && item.role !== 'assistant')
        return void messages.push({ role: 'user', text: textOf(item.content) });
      if (messages.at(-1).role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] });
      if (item.role) messages.at(-1).text += textOf(item.content);
      else messages.at(-1).calls.push({ id: item.call_id, name: item.name, input: JSON.parse(item.arguments) });
    });
    // openai/openai-agents-python#673, continuedev/continue#10092
    checkPairs(messages, {
      unanswered: (id) => `No tool output found for function call ${id}.`,
      unasked: (id) => `No tool call found for function call output with call_id ${id}.`,
    });
    return { messages, tools: body.tools ?? [], thinking: body.reasoning?.effort };
  },
  events({ mark, text, calls, isCut, usage }, { body, model }) {
    const sealed = body.include?.includes('reasoning.encrypted_content') ? mark : undefined;
    const items = [
      [{ type: 'reasoning', id: `rs_${mark}`, summary: [], encrypted_content: sealed }],
      ...(text ? [[{ type: 'message', id: `msg_${mark}`, role: 'assistant' }, 'output_text', text]] : []),
      ...calls.map((call) => {
        const made = { name: call.name, call_id: call.id, arguments: argumentsOf(call, body.tools) };
        return [{ type: 'function_call', id: `fc_${call.id}`, ...made }, 'function_call_arguments', made.arguments];
      }),
    ];
    const response = { id: `resp_${mark}`, created_at: 1, model };
    return [
      { type: 'response.created', response },
      ...items.flatMap(([item, kind, streamed], output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...item, ...(item.name && { arguments: '' }) } },
        ...(kind ? inHalves(streamed) : []).map((delta) => ({
          type: `response.${kind}.delta`,
          item_id: item.id,
          output_index,
          delta,
        })),
        { type: 'response.output_item.done', output_index, item: { ...item, status: 'completed' } },
      ]),
      {
        type: isCut ? 'response.incomplete' : 'response.completed',
        response: {
          ...response,
          incomplete_details: isCut ? { reason: 'max_output_tokens' } : null,
          usage: { input_tokens: usage.input, output_tokens: usage.output },
        },
      },
    ];
  },
};

export const azureResponses = {
  ...openAiResponses,
  path: /^\/openai\/v1\/responses$/,
  keyIn: (headers) => headers['api-key'],
  ...azureErrors,
  read(request, server) {
    // anomalyco/opencode#12186
    demand(!/^\d/.test(request.query.get('api-version') ?? ''), 'API version not supported');
    return openAiResponses.read(request, server);
  },
};
