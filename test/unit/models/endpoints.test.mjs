import { expect, test, vi, onTestFinished } from 'vitest';
import { withEndpoints } from '../../../src/models/endpoints';
import { baseUrlOf } from '../../../src/models/endpoints/endpoint';
import { listModels } from '../../../src/models/endpoints/listing';
import { sendEvents, sendJson, startEndpoint } from '../../support/endpoint-server.mjs';
import { filesOf } from '../../support/repository.mjs';
import { openTeam } from '../../support/stage.mjs';

const KEY = 'sk-test-0123456789';
const { signal } = new AbortController();
const ASK = { messages: [{ role: 'user', text: 'Hello.' }], tools: [] };
const ANN = { name: 'ann', prompt: 'go' };

async function connect(api, answer, model = {}, id = 'm') {
  const server = await startEndpoint(answer);
  const endpoints = () => ({ own: { api, url: server.url, models: { [id]: { contextTokens: 100_000, ...model } } } });
  const port = withEndpoints({ list: async () => [] }, { endpoints, keyOf: async () => KEY });
  async function ask(request = ASK) {
    const parts = [];
    for await (const part of (await port.open(`own/${id}`, signal)).stream(request, signal)) parts.push(part);
    return parts.filter(({ kind }) => kind !== 'other');
  }
  return { ...server, port, ask };
}

const block = (index, content_block, ...deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];
const claudeSays = (stop_reason, ...blocks) => [
  {
    type: 'message_start',
    message: {
      id: 'msg_1',
      usage: { input_tokens: 100, cache_creation_input_tokens: 1000, cache_read_input_tokens: 10_000 },
    },
  },
  ...blocks.flat(),
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
  { type: 'message_stop' },
];
const CLAUDE_DONE = claudeSays('end_turn', block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done.' }));
const CLAUDE_THINKS = claudeSays(
  'tool_use',
  block(
    0,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: 'Hm.' },
    { type: 'signature_delta', signature: 'sealed' },
  ),
  block(
    1,
    { type: 'tool_use', id: 'toolu_1', name: 'list_files', input: {} },
    { type: 'input_json_delta', partial_json: '{"glob":' },
    { type: 'input_json_delta', partial_json: '"*.js"}' },
  ),
);
const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
const calling = (name, args) =>
  delta({ tool_calls: [{ index: 0, id: 'c', type: 'function', function: { name, arguments: args } }] });
const OPENAI_DONE = [delta({ content: 'Done.' }, 'stop')];
const inTurn =
  (...replies) =>
  (_request, response, index) =>
    sendEvents(response, replies[Math.min(index, replies.length - 1)]);

test('a member on Anthropic thinks, calls a tool, gets its thinking sent back, and is charged for what was cached', async () => {
  const { port, requests } = await connect('anthropic', inTurn(CLAUDE_THINKS, CLAUDE_DONE), {
    thinkingLevels: ['high'],
    outputTokens: 9000,
  });
  const prices = { 'own/m': { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 } };
  const stage = await openTeam([{ ...ANN, thinking: 'high' }], { port, settings: { prices } });
  await stage.rest();

  const [first, second] = requests;
  const cached = { cache_control: { type: 'ephemeral' } };
  expect(first).toMatchObject({
    url: '/v1/messages',
    headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
  });
  expect(first.body).toMatchObject({
    model: 'm',
    stream: true,
    max_tokens: 9000,
    thinking: { type: 'adaptive' },
    output_config: { effort: 'high' },
  });
  expect(first.body.system).toMatchObject([{ text: expect.stringContaining('Your name is ann.'), ...cached }]);
  expect(first.body.tools[0]).toMatchObject({
    name: 'read_file',
    input_schema: { type: 'object', required: ['path'] },
  });
  expect(second.body.messages.slice(1)).toEqual([
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Hm.', signature: 'sealed' },
        { type: 'tool_use', id: 'call00001', name: 'list_files', input: { glob: '*.js' } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call00001', content: 'No file fits.', ...cached }] },
  ]);
  const { spend } = stage.team.state.members.get('ann');
  expect(spend).toMatchObject({ requests: 2, tokens: 2 * 11_110, estimated: 0 });
  expect(spend.cost).toBeCloseTo((2 * (300 + 3750 + 3000 + 150)) / 1e6, 9);

  const again = await stage.restart();
  await again.send('lead', 'ann', 'more');
  await again.rest();
  expect(requests[2].body.messages[1].content[0].signature).toBe('sealed');
  expect(JSON.stringify(filesOf(again.storage))).not.toContain(KEY);
});

test('thinking goes back only behind the prompt and the tools that it followed', async () => {
  const { ask, requests } = await connect('anthropic', inTurn(CLAUDE_THINKS), { outputTokens: 8000 });
  const { thoughts } = (await ask()).at(-1);
  const rest = [
    { role: 'assistant', text: 'Yes.', calls: [], thoughts },
    { role: 'user', text: 'Go on.' },
  ];
  await ask({ ...ASK, messages: [...ASK.messages, ...rest] });
  await ask({ ...ASK, messages: [{ role: 'user', text: 'Notes.' }, ...rest] });
  await ask({
    messages: [...ASK.messages, ...rest],
    tools: [{ name: 'new', description: '', inputSchema: { type: 'object' } }],
  });
  expect(requests.slice(1).map(({ body }) => body.messages[1].content[0].type)).toEqual(['thinking', 'text', 'text']);
});

test.each([
  [
    'anthropic',
    { thinksByBudget: true, outputTokens: 8000 },
    'low',
    { thinking: { type: 'enabled', budget_tokens: 4096 } },
  ],
  ['anthropic', { outputTokens: 8000 }, 'off', { thinking: { type: 'disabled' } }],
  ['openai', {}, 'high', { reasoning_effort: 'high' }],
  ['openai', {}, 'off', { reasoning_effort: 'none' }],
  ['openai', { cachesOnRequest: true }, undefined, { cache_control: { type: 'ephemeral' } }],
])('on %s, a model with %j and thinking %s is sent %j', async (api, model, thinking, fields) => {
  const { ask, requests } = await connect(api, inTurn(api === 'openai' ? OPENAI_DONE : CLAUDE_DONE), model);
  await ask({ ...ASK, thinking });
  expect(requests[0].body).toMatchObject(fields);
});

test.each([
  ['gpt-5-mini', 'max_completion_tokens'],
  ['o3', 'max_completion_tokens'],
  ['gpt-oss:20b', 'max_tokens'],
])('%s is told the length of its reply as %s', async (id, field) => {
  const { ask, requests } = await connect('openai', inTurn(OPENAI_DONE), { outputTokens: 900 }, id);
  await ask();
  expect(Object.entries(requests[0].body).filter(([key]) => key.startsWith('max'))).toEqual([[field, 900]]);
});

test('an OpenAI-compatible server gets only fields that all of them know, and its usage and cost count', async () => {
  const usage = { prompt_tokens: 50, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 40 }, cost: 0.25 };
  const answer = inTurn([delta({ content: 'A' }), delta({ content: 'b' }, 'stop'), { choices: [], usage }]);
  const { ask, requests } = await connect('openai', answer);
  expect(await ask()).toEqual([
    { kind: 'text', text: 'A' },
    { kind: 'text', text: 'b' },
    { kind: 'usage', usage: { input: 50, output: 5, cacheRead: 40, cost: 0.25 } },
  ]);
  expect(requests).toMatchObject([{ url: '/v1/chat/completions', headers: { authorization: `Bearer ${KEY}` } }]);
  expect(requests[0].body).toEqual({
    model: 'm',
    messages: [{ role: 'user', content: 'Hello.' }],
    stream: true,
    stream_options: { include_usage: true },
  });
});

test.each([
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, { cost: 5.25 }],
  [{ cost: 5, is_byok: false, cost_details: { upstream_inference_cost: 5 } }, { cost: 5 }],
  [{ cost: 5, cost_details: { upstream_inference_cost: null } }, { cost: 5 }],
  [{ total_tokens: 955 }, { output: 905 }],
])('a usage with %j counts as %j', async (more, counted) => {
  const usage = { prompt_tokens: 50, completion_tokens: 5, ...more };
  const { ask } = await connect('openai', inTurn([...OPENAI_DONE, { choices: [], usage }]));
  expect((await ask()).at(-1).usage).toMatchObject(counted);
});

test.each(['reasoning', 'reasoning_content'])(
  'thinking that came as %s goes back only under that name',
  async (field) => {
    const thinks = [
      delta({ [field]: 'H' }),
      delta({ [field]: 'm.' }),
      calling('list_files', '{}'),
      delta({}, 'tool_calls'),
    ];
    const { port, requests } = await connect('openai', inTurn(thinks, OPENAI_DONE));
    const stage = await openTeam([ANN], { port });
    await stage.rest();
    const again = await stage.restart();
    await again.send('lead', 'ann', 'more');
    await again.rest();
    const sent = { role: 'assistant', content: null, tool_calls: expect.any(Array), [field]: 'Hm.' };
    expect(requests.slice(1).map(({ body }) => body.messages[2])).toEqual([sent, sent]);
  },
);

test('a call to no tool, or with broken JSON, gets an error, and the next request is valid', async () => {
  const broken = [calling('read_file', '{"path": "a'), delta({}, 'length')];
  const { port, requests } = await connect(
    'openai',
    inTurn([calling('teleport', '{}'), delta({}, 'tool_calls')], broken, OPENAI_DONE),
  );
  await (await openTeam([ANN], { port })).rest();
  expect(requests[2].body.messages.slice(2)).toMatchObject([
    { role: 'assistant', tool_calls: [{ function: { name: 'teleport' } }] },
    { role: 'tool', content: expect.stringMatching(/^UNKNOWN_TOOL/) },
    { role: 'assistant', tool_calls: [{ function: { name: 'read_file', arguments: '{}' } }] },
    { role: 'tool', content: expect.stringMatching(/^INVALID_ARGUMENT.*JSON/) },
  ]);
});

const error = (message, more) => ({ type: 'error', error: { type: 'error', message, ...more } });

test.each([
  ['openai', 401, error(`Incorrect API key provided: ${KEY}`), 'refused', /HTTP 401.*\[key\].*Add Model Endpoint/],
  ['openai', 402, error('Payment required'), 'quota', /402/],
  ['openai', 404, error("model 'm' not found"), 'refused', /not found/],
  ['openai', 429, error('You exceeded it.', { code: 'insufficient_quota' }), 'quota', /exceeded/],
  ['openai', 429, error('Slow down'), 'rate-limit', /Slow down/],
  ['openai', 400, error('request (9000 tokens) exceeds the available context size'), 'overflow', /9000/],
  ['openai', 400, error('m does not support tools'), 'refused', /tools/],
  ['openai', 500, error('error parsing tool call'), 'other', /parsing/],
  ['openai', 502, '<html>', 'unreachable', /502/],
  ['anthropic', 400, error('Your credit balance is too low'), 'quota', /credit/],
  ['anthropic', 400, error('prompt is too long: 210000 tokens > 200000 maximum'), 'overflow', /210000/],
  [
    'anthropic',
    400,
    error('input length and `max_tokens` exceed context limit: 150000 + 64000 > 200000'),
    'overflow',
    /150000/,
  ],
  [
    'openai',
    400,
    error('The input token count (9000) exceeds the maximum number of tokens allowed'),
    'overflow',
    /9000/,
  ],
  ['anthropic', 529, error('Overloaded'), 'unreachable', /Overloaded/],
])('on %s, status %i with %j is %s, after one request', async (api, status, body, kind, message) => {
  const { ask, requests } = await connect(api, (_request, response) => sendJson(response, body, status), {
    outputTokens: 100,
  });
  await expect(ask()).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
  expect(requests).toHaveLength(1);
});

test.each([
  ['anthropic', 'ends early', inTurn(CLAUDE_DONE.slice(0, -2))],
  [
    'anthropic',
    'brings an error',
    inTurn([...CLAUDE_DONE.slice(0, -2), error('Overloaded', { type: 'overloaded_error' })]),
  ],
  ['openai', 'ends early', inTurn([delta({ content: 'Half' })])],
  ['openai', 'breaks', (_request, response) => response.write('data: {"choices":[]}\n\n', () => response.destroy())],
  ['openai', 'never starts', (_request, response) => response.destroy()],
])('on %s, a stream that %s is no reply', async (api, _how, answer) => {
  await expect((await connect(api, answer, { outputTokens: 100 })).ask()).rejects.toMatchObject({
    kind: 'unreachable',
  });
});

test('the team waits as long as Retry-After asks, and pauses if that is over a quarter of an hour', async () => {
  const afters = ['42', new Date(Date.now() + 3_600_000).toUTCString()];
  const answer = (_request, response, index) =>
    sendJson(response, error('Slow down'), 429, { 'retry-after': afters[index] });
  const stage = await openTeam([ANN], { port: (await connect('openai', answer)).port });
  await stage.elapse(42_000);
  await stage.until(({ pause }) => pause !== undefined);
  expect(stage.team.state.pause.detail).toMatch(/own\/m takes no request for 60 minutes/);
});

test("with no key of its own, an endpoint is sent none of the environment's", async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'not-for-this-server');
  onTestFinished(() => vi.unstubAllEnvs());
  const { url, requests } = await startEndpoint(inTurn(CLAUDE_DONE));
  const models = { m: { contextTokens: 9000, outputTokens: 100 } };
  const endpoints = () => ({
    own: { api: 'anthropic', url, models },
    named: { api: 'openai', url, models, keyVariable: 'NOT_SET' },
  });
  const port = withEndpoints({}, { endpoints, keyOf: async () => undefined });
  for await (const part of (await port.open('own/m', signal)).stream(ASK, signal)) expect(part.kind).toBeDefined();
  expect(requests[0].headers['x-api-key']).toBe('none');
  await expect(port.open('named/m', signal)).rejects.toThrow('NOT_SET');
});

const yes = { supported: true };
const no = { supported: false };

test.each([
  [
    {
      display_name: 'Claude',
      max_input_tokens: 1e6,
      max_tokens: 64_000,
      capabilities: { thinking: { types: { adaptive: yes, enabled: no, disabled: no } } },
    },
    { traits: { name: 'Claude', contextTokens: 1e6, outputTokens: 64_000, thinkingLevels: ['low', 'medium', 'high'] } },
  ],
  [
    { max_input_tokens: null, capabilities: { thinking: { types: { adaptive: no, enabled: yes } } } },
    { traits: { thinksByBudget: true, thinkingLevels: ['off', 'minimal', 'low', 'medium', 'high'] } },
  ],
  [
    {
      context_length: 200_000,
      supported_parameters: ['tools'],
      pricing: { prompt: '0.000003', completion: '0.000015', input_cache_write: '0.00000375' },
    },
    { traits: { contextTokens: 200_000, cachesOnRequest: true }, price: { input: 3, output: 15, cacheWrite: 3.75 } },
  ],
  [{ pricing: { prompt: '-1', completion: '-1' } }, { traits: {} }],
  [{ meta: { n_ctx: 8192, n_ctx_train: 32_768 } }, { traits: { contextTokens: 8192 } }],
  [{ owned_by: 'library' }, { traits: {} }],
])('a listing of %j gives %j', async (entry, listed) => {
  const data = [
    { id: 'm', ...entry },
    { id: 'no-tools', supported_parameters: [] },
  ];
  const { url } = await startEndpoint((_request, response) => sendJson(response, { data }));
  expect(await listModels({ api: 'openai', url }, signal)).toEqual([{ id: 'm', ...listed }]);
});

test.each([
  [' localhost:11434 ', 'http://localhost:11434/v1'],
  ['192.168.1.5:8080/v1/', 'http://192.168.1.5:8080/v1'],
  ['example.com/api/v1', 'https://example.com/api/v1'],
  ['"https://example.com/v1/chat/completions"', 'https://example.com/v1'],
  ['https://example.com/v1/messages', 'https://example.com/v1'],
  ['https://me:key@example.com', undefined],
  ['file:///etc', undefined],
  ['', undefined],
])('the address %j is %s', (typed, url) => {
  expect(baseUrlOf(typed)).toBe(url);
});
