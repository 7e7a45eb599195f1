// Anthropic's Messages API, and another maker's server that speaks it.
import { deepSeekErrors } from './errors.mjs';
import { addResult, checkPairs, demand, digestOf, inHalves, onlyFields, textOf } from './rules.mjs';

const FIELDS = ['model', 'max_tokens', 'system', 'messages', 'tools', 'tool_choice', 'stream'];
const IMAGE_TYPES = ['image/jpeg', 'image/png', 'image/gif', 'image/webp'];

const prefixOf = ({ system, tools, messages }, length) => digestOf(system, tools, messages.slice(0, length));

function conversationOf({ system, messages: sent }) {
  const messages = system ? [{ role: 'user', text: textOf(system) }] : [];
  for (const { role, content } of sent) {
    for (const { type, text, id } of content) {
      // home-assistant/core#175637
      demand(type !== 'text' || text.trim(), 'messages: text content blocks must contain non-whitespace text');
      // LibreChat-AI/agents#153
      demand(type !== 'tool_use' || /^[\w-]+$/.test(id), "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
    }
    if (role === 'assistant') {
      messages.push({ role, text: textOf(content), calls: content.filter(({ type }) => type === 'tool_use') });
      continue;
    }
    for (const block of content)
      if (block.type === 'tool_result') addResult(messages, block.tool_use_id, textOf(block.content));
      else if (block.type === 'image')
        demand(IMAGE_TYPES.includes(block.source.media_type), 'image.source.base64.media_type: Input should be');
      else messages.push({ role, text: block.text });
  }
  const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id));
  // trycua/cua#524
  demand(new Set(ids).size === ids.length, '`tool_use` ids must be unique');
  // anthropics/claude-code#1237, decocms/studio#1803
  checkPairs(messages, {
    unanswered: (id) => `\`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${id}`,
    unasked: (id) => `unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}`,
  });
  return messages;
}

const messagesApi = ({ check, sign, errors }) => ({
  path: /^\/v1\/messages$/,
  keyIn: (headers) => headers['x-api-key'],
  error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  // eyaltoledano/claude-task-master#222
  badKey: () => ['invalid x-api-key', 401],
  ...errors,
  keepAlive: 'event: ping\ndata: {"type":"ping"}\n\n',
  callId: ({ mark }, index) => `toolu_${mark}_${index}`,
  read(request, server) {
    const { body, headers } = request;
    // PipedreamHQ/pipedream#9697
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
    // Aider-AI/aider#4404
    onlyFields(body, [...FIELDS, 'thinking', 'output_config'], (field) => `${field}: Extra inputs are not permitted`);
    // JohnnyZ93/oai-compatible-copilot#161
    demand(body.max_tokens, 'max_tokens: Field required');
    const marks = JSON.stringify(body).split('"cache_control":').length - 1;
    // tghamm/Anthropic.SDK#50
    demand(marks <= 4, 'A maximum of 4 blocks with cache_control may be provided.');
    const messages = conversationOf(body);
    check(request, server);
    return { messages, tools: body.tools ?? [], thinking: body.output_config?.effort };
  },
  events({ mark, text, calls, isCut, usage }, { body }) {
    const signature = sign ? [{ type: 'signature_delta', signature: `${mark} ${prefixOf(body)}` }] : [];
    const blocks = [
      [{ type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking: `Hm, ${mark}.` }, ...signature],
      ...(text
        ? [[{ type: 'text', text: '' }, ...inHalves(text).map((half) => ({ type: 'text_delta', text: half }))]]
        : []),
      ...calls.map(({ id, name, input }) => [
        { type: 'tool_use', id, name, input: {} },
        ...inHalves(JSON.stringify(input)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ]),
    ];
    const stop_reason = isCut ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
    return [
      { type: 'message_start', message: { id: `msg_${mark}`, usage: { input_tokens: usage.input } } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output } },
      { type: 'message_stop' },
    ];
  },
});

/**
 * A signature holds for its model and its thinking (anthropics/anthropic-sdk-python#1598), and on newer models for the
 * whole prompt before it (anomalyco/opencode#48637).
 */
export const anthropic = messagesApi({
  sign: true,
  check({ body, model }, server) {
    body.messages.forEach(({ content }, index) => {
      for (const { thinking, signature } of content.filter(({ type }) => type === 'thinking')) {
        const [mark, prefix] = signature.split(' ');
        const invalid = `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block.`;
        demand(server.hasMade(model, mark) && thinking === `Hm, ${mark}.`, invalid);
        demand(prefix === prefixOf(body, index), `${invalid} The block is bound to a different conversation.`);
      }
    });
  },
});

/**
 * DeepSeek's server requires thinking with every call: decolua/9router#2397. This stand-in also leaves its thinking
 * unsigned, which is the harder case.
 */
export const anthropicStyle = messagesApi({
  errors: deepSeekErrors,
  check({ body }) {
    for (const { content } of body.messages)
      demand(
        !content.some(({ type }) => type === 'tool_use') || content[0].type === 'thinking',
        'The `content[].thinking` in the thinking mode must be passed back to the API.',
      );
  },
});
