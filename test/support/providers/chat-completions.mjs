// Chat Completions, and the servers that speak it with rules of their own.
import { addResult, checkPairs, demand, digestOf, inHalves, onlyFields, textOf } from './rules.mjs';

const FIELDS = ['model', 'messages', 'tools', 'tool_choice', 'stream', 'stream_options', 'reasoning_effort'];
const MESSAGE_FIELDS = ['role', 'content', 'tool_calls', 'tool_call_id', 'name'];

const repliesIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant');

/**
 * `check(request, server)` has the server's own rules. `think(reply, request)` gives the deltas before a reply's text, and
 * `extra(reply)` what its first call carries.
 */
function chatApi({ fields = [], messageFields = [], check, think = () => [], extra, callId, ...rest }) {
  return {
    path: /^\/v1\/chat\/completions$/,
    keyIn: ({ authorization }) => authorization?.replace('Bearer ', ''),
    error: (message) => ({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
    callId: callId ?? (({ mark }, index) => `call_${mark}_${index}`),
    read(request, server) {
      const { body } = request;
      const unknown = (field) => `Unrecognized request argument supplied: ${field}`;
      onlyFields(body, [...FIELDS, 'max_tokens', 'max_completion_tokens', ...fields], unknown);
      demand(body.tools?.length !== 0, "Invalid 'tools': empty array.");
      const messages = [];
      for (const message of body.messages) {
        onlyFields(message, [...MESSAGE_FIELDS, ...messageFields], unknown);
        const { role, tool_calls: calls = [] } = message;
        const text = textOf(message.content);
        const read = ({ id, function: made }) => ({ id, name: made.name, input: JSON.parse(made.arguments) });
        for (const call of calls)
          onlyFields(call, ['id', 'type', 'function', ...(extra ? ['extra_content'] : [])], unknown);
        if (role === 'tool') addResult(messages, message.tool_call_id, text);
        else messages.push(role === 'assistant' ? { role, text, calls: calls.map(read) } : { role: 'user', text });
      }
      checkPairs(messages, {
        unanswered: (id) => `An assistant message with 'tool_calls' must be followed by tool messages: ${id}`,
        unasked: () => "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.",
      });
      check(request, server);
      const thinking = body.reasoning_effort ?? body.reasoning?.effort;
      return { messages, tools: (body.tools ?? []).map((tool) => tool.function), thinking };
    },
    events(reply, request) {
      const { text, calls, isCut, usage } = reply;
      const chunk = (delta, finish_reason = null) => ({ id: 'chat-1', choices: [{ index: 0, delta, finish_reason }] });
      const callDeltas = ({ id, name, input }, index) =>
        inHalves(JSON.stringify(input)).map((half, n) => ({
          tool_calls: [
            n === 0
              ? { index, id, type: 'function', function: { name, arguments: half }, ...(index === 0 && extra?.(reply)) }
              : { index, function: { arguments: half } },
          ],
        }));
      const deltas = [...think(reply, request), ...inHalves(text).map((content) => ({ content }))];
      const counts = {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
      };
      return [
        ...[{ role: 'assistant' }, ...deltas, ...calls.flatMap(callDeltas)].map((delta) => chunk(delta)),
        chunk({}, isCut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop'),
        ...(request.body.stream_options?.include_usage ? [{ id: 'chat-1', choices: [], usage: counts }] : []),
      ];
    },
    ...rest,
  };
}

/** With the rules that all such servers share. */
export const anyChat = chatApi({ messageFields: ['reasoning_content'], check() {} });

function checkOpenAi({ body }) {
  demand(
    !body.max_tokens,
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  for (const { id } of body.messages.flatMap(({ tool_calls = [] }) => tool_calls))
    demand(id.length <= 40, "Invalid 'tool_calls[0].id': string too long.");
}

/** From GPT-5.4 on. */
export const openAiChat = chatApi({
  check(request) {
    const { model, tools, reasoning_effort: effort } = request.body;
    checkOpenAi(request);
    demand(
      !tools || effort === 'none',
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. Please use /v1/responses instead.`,
    );
  },
});

export const azureDeployment = chatApi({
  path: /^\/openai\/deployments\/([^/]+)\/chat\/completions$/,
  keyIn: (headers) => headers['api-key'],
  check(request) {
    demand(request.query.get('api-version') === '2025-01-01-preview', 'Resource not found', 404);
    checkOpenAi(request);
  },
});

const inReasoningContent = ({ mark }) => inHalves(`Hm, ${mark}.`).map((half) => ({ reasoning_content: half }));

export const deepSeek = chatApi({
  fields: ['thinking'],
  messageFields: ['reasoning_content'],
  keepAlive: ': keep-alive\n\n',
  think: inReasoningContent,
  check({ body }) {
    if (body.thinking?.type === 'disabled') return;
    for (const { tool_calls, reasoning_content } of repliesIn(body))
      demand(
        !tool_calls || typeof reasoning_content === 'string',
        'The `reasoning_content` in the thinking mode must be passed back to the API.',
      );
  },
});

/** The real model is not refused an id of another form, but then writes calls that its server cannot read. */
export const kimi = chatApi({
  messageFields: ['reasoning_content'],
  think: inReasoningContent,
  callId: ({ number, calls }, index) => `functions.${calls[index].name}:${number * 100 + index}`,
  check({ body }) {
    for (const { tool_calls = [], reasoning_content } of repliesIn(body)) {
      demand(
        tool_calls.length === 0 || reasoning_content,
        'thinking is enabled but reasoning_content is missing in assistant tool call message',
      );
      for (const { id, function: made } of tool_calls)
        demand(new RegExp(`^functions\\.${made.name}:\\d+$`).test(id), `${id} is not of the form functions.name:index`);
    }
  },
});

/** Gemini at an OpenAI-compatible address. It checks the calls since the user last spoke. */
export const geminiChat = chatApi({
  extra: ({ mark }) => ({ extra_content: { google: { thought_signature: mark } } }),
  error: (message, code) => [{ error: { code, message, status: 'INVALID_ARGUMENT' } }],
  check({ body: { messages }, model }, server) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    for (const [first] of turn.flatMap(({ tool_calls }) => (tool_calls ? [tool_calls] : []))) {
      const signature = first.extra_content?.google?.thought_signature;
      demand(signature, 'Function call is missing a thought_signature in functionCall parts.');
      demand(
        signature === 'skip_thought_signature_validator' || server.hasMade(model, signature),
        'Corrupted thought signature.',
      );
    }
  },
});

const isClaude = (model) => model.startsWith('anthropic/');

/** It hands `reasoning_details` on to the model's maker, whose rules then hold: Claude's, or else Gemini's. */
export const openRouter = chatApi({
  fields: ['reasoning', 'cache_control'],
  messageFields: ['reasoning', 'reasoning_details'],
  keepAlive: ': OPENROUTER PROCESSING\n\n',
  error: (message, code) => ({ error: { code, message } }),
  think({ mark }, { model, body }) {
    if (!isClaude(model))
      return [{ reasoning_details: [{ type: 'reasoning.encrypted', data: mark, format: 'google-gemini-v1' }] }];
    const detail = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
    const signature = `${mark} ${digestOf(body.tools, body.messages)}`;
    return [
      { reasoning: `Hm, ${mark}.`, reasoning_details: [{ ...detail, text: `Hm, ${mark}.` }] },
      { reasoning_details: [{ ...detail, signature }] },
    ];
  },
  check({ body: { messages, tools }, model }, server) {
    messages.forEach(({ reasoning_details: details = [], tool_calls: [first] = [] }, index) => {
      const isOwn = first && server.replies.some((reply) => reply.model === model && reply.calls[0]?.id === first.id);
      demand(
        isClaude(model) || !isOwn || details.length > 0,
        'Gemini models require OpenRouter reasoning details to be preserved in each request.',
      );
      for (const { data, signature } of details) {
        const [mark, prefix] = (signature ?? data).split(' ');
        demand(server.hasMade(model, mark), 'Invalid `signature` in `thinking` block');
        demand(
          !prefix || prefix === digestOf(tools, messages.slice(0, index)),
          'Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
        );
      }
    });
  },
});
