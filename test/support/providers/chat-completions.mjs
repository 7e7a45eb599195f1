// Chat Completions, and the servers that speak it with rules of their own.
import { azureErrors, deepSeekErrors, openAiErrors } from './errors.mjs';
import { checkSignature, MISSING_SIGNATURE } from './gemini.mjs';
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
    ...openAiErrors,
    callId: callId ?? (({ mark }, index) => `call_${mark}_${index}`),
    read(request, server) {
      const { body } = request;
      // coroot/coroot#698. These rules and words are OpenAI's, and the other servers are held to them too.
      const unknown = (field) => `Unrecognized request argument supplied: ${field}`;
      onlyFields(body, [...FIELDS, 'max_tokens', 'max_completion_tokens', ...fields], unknown);
      // runebookai/tome#87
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
      // sdcb/chats#132
      checkPairs(messages, {
        unanswered: (id) =>
          `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: ${id}`,
        unasked: () =>
          "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.",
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
  // tailcallhq/forgecode#1081
  demand(
    !body.max_tokens,
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  // vercel/ai#8132, and on Azure Portkey-AI/gateway#1062
  for (const { id } of body.messages.flatMap(({ tool_calls = [] }) => tool_calls))
    demand(id.length <= 40, "Invalid 'tool_calls[0].id': string too long.");
}

/** From GPT-5.4 on: pipecat-ai/pipecat#4043. Even with no effort given: BerriAI/litellm#34569. */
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
  ...azureErrors,
  check(request) {
    // The error for a missing version is from MicrosoftDocs/azure-docs#114602. Here, any version other than the one in
    // the deployment's address counts as missing.
    demand(request.query.get('api-version') === '2025-01-01-preview', 'Resource not found', 404);
    checkOpenAi(request);
  },
});

const inReasoningContent = ({ mark }) => inHalves(`Hm, ${mark}.`).map((half) => ({ reasoning_content: half }));

/** The rule is from DeepSeek's guide to thinking mode, and the wording from syt2/paper-chat-for-zotero#16. */
export const deepSeek = chatApi({
  ...deepSeekErrors,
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

export const kimi = chatApi({
  // MoonshotAI/kimi-cli#1667
  badKey: () => ['Invalid Authentication', 401],
  messageFields: ['reasoning_content'],
  think: inReasoningContent,
  callId: ({ number, calls }, index) => `functions.${calls[index].name}:${number * 100 + index}`,
  check({ body }) {
    for (const { tool_calls = [], reasoning_content } of repliesIn(body)) {
      // cloudwego/eino-ext#700
      demand(
        tool_calls.length === 0 || reasoning_content,
        'thinking is enabled but reasoning_content is missing in assistant tool call message',
      );
      // The real server accepts this, but the model then writes calls that the server cannot read:
      // ml-explore/mlx-lm#821
      for (const { id, function: made } of tool_calls)
        demand(new RegExp(`^functions\\.${made.name}:\\d+$`).test(id), `${id} is not of the form functions.name:index`);
    }
  },
});

/** The replies with calls since the user last spoke, which are those that Gemini wants signed. */
const stepsOfTurn = (messages) =>
  messages.slice(messages.findLastIndex(({ role }) => role === 'user')).filter(({ tool_calls }) => tool_calls);

/** Gemini at an OpenAI-compatible address. `@ai-sdk/openai-compatible` has the place of the signature. */
export const geminiChat = chatApi({
  // Unlike Google's own API, it gives no reason `API_KEY_INVALID`. Many clients' tests record this body.
  badKey: () => ['Please pass a valid API key', 400],
  extra: ({ mark }) => ({ extra_content: { google: { thought_signature: mark } } }),
  error: (message, code) => [{ error: { code, message, status: 'INVALID_ARGUMENT' } }],
  check({ body: { messages }, model }, server) {
    for (const { tool_calls } of stepsOfTurn(messages)) {
      const signature = tool_calls[0].extra_content?.google?.thought_signature;
      demand(signature, MISSING_SIGNATURE);
      checkSignature(signature, model, server);
    }
  },
});

const isClaude = (model) => model.startsWith('anthropic/');

/**
 * The rule is from massgen/MassGen#624. Another model's call has no signature, and a placeholder is accepted for it:
 * RooCodeInc/Roo-Code#10640.
 */
function checkGeminiDetails({ body: { messages }, model }, server) {
  for (const { reasoning_details: details = [] } of messages)
    for (const { data, signature } of details) checkSignature(signature ?? data, model, server);
  for (const { tool_calls, reasoning_details: details = [] } of stepsOfTurn(messages))
    demand(
      details.length === 1 && details[0].id === tool_calls[0].id,
      `Gemini models require OpenRouter reasoning details to be preserved in each request. Upstream error: ${MISSING_SIGNATURE}`,
    );
}

/** The rules of `anthropic` in messages.mjs. */
function checkClaudeDetails({ body: { messages, tools }, model }, server) {
  const invalid = 'Invalid `signature` in `thinking` block';
  messages.forEach(({ reasoning_details: details = [] }, index) => {
    for (const { data, signature } of details) {
      const [mark, prefix] = (signature ?? data).split(' ');
      demand(server.hasMade(model, mark), invalid);
      demand(
        prefix === digestOf(tools, messages.slice(0, index)),
        `${invalid}. The block is bound to a different conversation.`,
      );
    }
  });
}

/** It hands `reasoning_details` on to the model's maker, whose rules then hold: Claude's, or else Gemini's. */
export const openRouter = chatApi({
  fields: ['reasoning', 'cache_control'],
  messageFields: ['reasoning', 'reasoning_details'],
  keepAlive: ': OPENROUTER PROCESSING\n\n',
  // Fosowl/agenticSeek#407
  badKey: () => ['User not found.', 401],
  // It wraps what the model's maker has said: massgen/MassGen#624
  error: (message, code) => ({
    error: code === 400 ? { code, message: 'Provider returned error', metadata: { raw: message } } : { code, message },
  }),
  think({ mark, calls }, { model, body }) {
    const sealed = { type: 'reasoning.encrypted', data: mark, id: calls[0]?.id, format: 'google-gemini-v1' };
    if (!isClaude(model)) return [{ reasoning_details: [sealed] }];
    const detail = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
    const signature = `${mark} ${digestOf(body.tools, body.messages)}`;
    return [
      { reasoning: `Hm, ${mark}.`, reasoning_details: [{ ...detail, text: `Hm, ${mark}.` }] },
      { reasoning_details: [{ ...detail, signature }] },
    ];
  },
  check: (request, server) => (isClaude(request.model) ? checkClaudeDetails : checkGeminiDetails)(request, server),
});
