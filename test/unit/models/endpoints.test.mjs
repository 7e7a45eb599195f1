import dns from 'node:dns';
import { expect, test, vi, onTestFinished } from 'vitest';
import { withEndpoints } from '../../../src/models/endpoints';
import { baseUrlOf } from '../../../src/models/endpoints/endpoint';
import { listModels } from '../../../src/models/endpoints/listing';
import { promptOf } from '../../../src/models/endpoints/prompt';
import { routeOf } from '../../../src/models/endpoints/route';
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
        { type: 'tool_use', id: 'toolu_1', name: 'list_files', input: { glob: '*.js' } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'No file fits.', ...cached }] },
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
    { role: 'user', content: expect.stringContaining('length limit') },
  ]);
});

const error = (message, more) => ({ type: 'error', error: { type: 'error', message, ...more } });

test.each([
  ['openai', 401, error(`Incorrect API key provided: ${KEY}`), 'refused', /^Incorrect.*\[key\].*Add Model Endpoint/],
  ['openai', 400, { error: 'Incorrect API key provided: sk***YA.' }, 'refused', /^Incorrect.*Add Model Endpoint/],
  ['openai', 400, [error('Please pass a valid API key')], 'refused', /^Please pass.*Add Model Endpoint/],
  ['google', 400, error('API key expired. Please renew the API key.'), 'refused', /renew.*Add Model Endpoint/],
  ['openai', 402, error('Payment required'), 'quota', /^Payment required$/],
  ['openai', 404, error("model 'm' not found"), 'refused', /not found/],
  ['openai', 429, error('You exceeded it.', { code: 'insufficient_quota' }), 'quota', /exceeded/],
  ['openai', 429, error('Slow down'), 'rate-limit', /Slow down/],
  ['openai', 400, error('request (9000 tokens) exceeds the available context size'), 'overflow', /9000/],
  ['openai', 400, error('m does not support tools'), 'refused', /tools/],
  ['openai', 500, error('error parsing tool call'), 'other', /parsing/],
  ['openai', 502, '<html>', 'unreachable', /./],
  ['openai', 400, { code: 'x', error: "This model's maximum prompt length is 131072" }, 'overflow', /^This model's/],
  ['openai', 400, error('Please reduce the length of the messages or completion'), 'overflow', /reduce/],
  ['openai', 400, [error('Unknown name "x"')], 'other', /^Unknown name "x"$/],
  ['openai', 422, { detail: 'No such field' }, 'other', /^No such field$/],
  ['openai-responses', 429, error('Request too large for gpt-4o on tokens per min'), 'overflow', /too large/],
  ['openai-responses', 500, error('The server had an error'), 'unreachable', /^The server had an error$/],
  ['deepseek', 402, error('Insufficient Balance'), 'quota', /^Insufficient Balance$/],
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
  await expect(ask()).rejects.toMatchObject({ kind, status, message: expect.stringMatching(message) });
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
  [
    'openai-responses',
    'ends early',
    inTurn([{ type: 'response.created', response: { id: 'r', created_at: 1, model: 'm' } }]),
  ],
  ['google', 'ends early', inTurn([{ candidates: [{ content: { parts: [{ text: 'Half' }] } }] }])],
  ['deepseek', 'ends early', inTurn([delta({ content: 'Half' })])],
  ['deepseek', 'runs out of resources', inTurn([delta({ content: 'Half' }, 'insufficient_system_resource')])],
  ['openrouter', 'ends early', inTurn([calling('list_files', '{}')])],
  ['openrouter', 'brings an error', inTurn([delta({ content: 'Half' }), { error: { code: 502, message: 'Gone' } }])],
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
  expect(stage.team.state.pause.detail).toMatch(/own\/m will accept no requests for 60 minutes/);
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
  ['https://example.com/v1/responses?key=secret', 'https://example.com/v1'],
  ['https://example.com/v1beta/models/gemini-3:generateContent', 'https://example.com/v1beta'],
  [
    'https://example.com/openai/deployments/main/chat/completions?api-version=2024-10-21',
    'https://example.com/openai/deployments/main?api-version=2024-10-21',
  ],
  ['https://me:key@example.com', undefined],
  ['file:///etc', undefined],
  ['', undefined],
])('the address %j is %s', (typed, url) => {
  expect(baseUrlOf(typed)).toBe(url);
});

const AZURE = 'https://r.openai.azure.com';
const GOOGLE = 'https://generativelanguage.googleapis.com/v1beta';
const DATED = '?api-version=2024-10-21';

test.each([
  ['openai', 'https://api.openai.com/v1/', { api: 'openai-responses', base: 'https://api.openai.com/v1' }],
  ['openai', 'https://openrouter.ai/api/v1', { api: 'openrouter' }],
  ['openai', 'https://api.deepseek.com', { api: 'deepseek', base: 'https://api.deepseek.com' }],
  ['openai', `${GOOGLE}/openai`, { api: 'google', base: GOOGLE }],
  ['openai', `${AZURE}/openai/deployments/main${DATED}`, { api: 'azure', query: DATED }],
  ['openai', `${AZURE}/openai/v1`, { api: 'openai' }],
  ['openai', 'https://api.openai.com.example.com/v1', { api: 'openai' }],
  ['anthropic', 'https://openrouter.ai/api/v1', { api: 'anthropic' }],
  ['azure', baseUrlOf(`${AZURE}/`), { base: `${AZURE}/openai/v1` }],
  ['azure', baseUrlOf(`${AZURE}/openai/responses${DATED}`), { base: `${AZURE}/openai/v1`, query: '' }],
])('an endpoint on %s at %s is served as %j', (api, url, route) => {
  expect(routeOf({ api, url })).toMatchObject(route);
});

test("an Azure deployment that asks for the Responses API gets it at its resource's address", () => {
  const route = routeOf({ api: 'azure', url: `${AZURE}/openai/deployments/main${DATED}` }, new Set(['responses']));
  expect(route).toEqual({ api: 'azure', base: `${AZURE}/openai/v1`, query: '' });
});

const NOW = Date.parse('2027-01-10T12:00:00Z');
const HOUR = 3_600_000;
const googleQuota = (quotaId) => ({
  error: {
    code: 429,
    message: 'You exceeded your current quota.',
    status: 'RESOURCE_EXHAUSTED',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '36s' }],
  },
});
const spendLimit = error('You have reached your API usage limits. You will regain access on 2027-01-11 at 00:00 UTC.');
const daily = {
  code: 429,
  message: 'Rate limit exceeded: free-models-per-day',
  metadata: { headers: { 'X-RateLimit-Reset': `${NOW + 12 * HOUR}` } },
};

test.each([
  ['anthropic', 400, spendLimit, 'quota', 12 * HOUR],
  ['anthropic', 429, spendLimit, 'quota', 12 * HOUR],
  ['openrouter', 429, { error: daily }, 'quota', 12 * HOUR],
  ['google', 429, googleQuota('GenerateRequestsPerMinutePerProjectPerModel'), 'rate-limit', 36_000],
  ['google', 429, googleQuota('GenerateRequestsPerDayPerProjectPerModel'), 'quota', 0],
  ['openai-responses', 429, error('Rate limit reached. Please try again in 1m2.5s.'), 'rate-limit', 62_500],
  ['openai-responses', 429, error('Rate limit reached. Please try again in 120ms.'), 'rate-limit', 120],
  ['azure', 429, error('Please retry after 20 seconds.'), 'rate-limit', 20_000],
  ['openai', 429, error('Limit on tokens per day (TPD). Please try again in 2h30m0s.'), 'quota', 2.5 * HOUR],
])('on %s, status %i with %j is %s for %i ms', async (api, status, body, kind, retryAfterMs) => {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(NOW);
  onTestFinished(() => clock.mockRestore());
  const { ask } = await connect(api, (_request, response) => sendJson(response, body, status));
  await expect(ask()).rejects.toMatchObject({ kind, status, retryAfterMs });
});

test("another maker's model on Anthropic's API may write long replies, unless its server refuses that", async () => {
  const { ask, requests } = await connect('anthropic', (request, response) =>
    request.body.max_tokens > 8192
      ? sendJson(response, error('Invalid max_tokens value, the valid range of max_tokens is [1, 8192]'), 400)
      : sendEvents(response, CLAUDE_DONE),
  );
  await ask();
  await ask();
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([20_000, 4096, 4096]);
});

test('a demand that does not help is not kept, and ends in an error', async () => {
  const { ask, requests } = await connect('openai', (_request, response) =>
    sendJson(response, error('Use /v1/responses.'), 400),
  );
  await expect(ask()).rejects.toMatchObject({ status: 400 });
  await expect(ask()).rejects.toMatchObject({ status: 400 });
  const round = ['/v1/chat/completions', '/v1/responses'];
  expect(requests.map(({ url }) => url)).toEqual([...round, ...round]);
});

test('a call id that a server gives twice goes back once', async () => {
  const calls = [calling('list_files', '{}'), delta({}, 'tool_calls')];
  const { port, requests } = await connect('openai', inTurn(calls, calls, OPENAI_DONE));
  await (await openTeam([ANN], { port })).rest();
  const ids = requests[2].body.messages.slice(2).map((sent) => sent.tool_call_id ?? sent.tool_calls[0].id);
  expect(ids).toEqual(['c', 'c', 'call00002', 'call00002']);
});

test('a redirect is followed, and the key stays with its own server', async () => {
  const other = await startEndpoint(inTurn(CLAUDE_DONE));
  const { ask, requests } = await connect('anthropic', ({ url }, response) =>
    response.writeHead(307, { location: url === '/moved' ? `${other.url}/messages` : '/moved' }).end(),
  );
  expect(await ask()).toContainEqual({ kind: 'text', text: 'Done.' });
  expect([...requests, ...other.requests].map(({ headers }) => headers['x-api-key'])).toEqual([KEY, KEY, undefined]);
});

test.each(['anthropic', 'google', 'openai'])(
  'on %s, the key does not follow a redirect to a subdomain',
  async (api) => {
    // Both names stand for this test's own server.
    const { lookup } = dns;
    const spy = vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
    onTestFinished(() => spy.mockRestore());
    const { url, requests } = await startEndpoint(({ headers }, response, index) =>
      index === 0
        ? response.writeHead(307, { location: `http://tenant.${headers.host}/models` }).end()
        : sendJson(response, { data: [], models: [] }),
    );
    await listModels({ api, url: url.replace('127.0.0.1', 'gateway.test'), key: KEY }, signal);
    expect(requests.map(({ headers }) => JSON.stringify(headers).includes(KEY))).toEqual([true, false]);
  },
);

test.each([
  ['openai-responses', 'gpt-5.4', ['low', 'medium', 'high']],
  ['openai-responses', 'o3', ['low', 'medium', 'high']],
  ['openai-responses', 'o1-mini', undefined],
  ['openai-responses', 'gpt-5-chat-latest', undefined],
  ['openai-responses', 'gpt-4.1', undefined],
  ['deepseek', 'deepseek-v4-pro', ['off', 'low', 'high']],
  ['google', 'gemini-2.5-pro', ['low', 'high']],
  ['google', 'gemini-3.1-flash-lite-image', undefined],
  ['google', 'gemma-4-31b-it', undefined],
])('on %s, %s is listed with the thinking levels %j', async (api, id, levels) => {
  const list = { data: [{ id }], models: [{ name: `models/${id}`, thinking: true }] };
  const { url } = await startEndpoint((_request, response) => sendJson(response, list));
  expect((await listModels({ api, url }, signal))[0].traits.thinkingLevels).toEqual(levels);
});

test('a listing that fails says why, in the words of the server or in plain ones', async () => {
  const { url, close } = await startEndpoint(({ headers }, response) =>
    headers.authorization
      ? sendJson(response, error(`The key ${KEY} has expired.`), 403)
      : response.writeHead(502).end('<html><title>502 Upstream is asleep</title><body>…'),
  );
  const failure = (connection) => listModels({ api: 'openai', url, ...connection }, signal).catch((thrown) => thrown);
  expect(await failure({ key: KEY })).toMatchObject({ status: 403, message: 'The key [key] has expired.' });
  expect(await failure()).toMatchObject({ status: 502, message: '502 Upstream is asleep' });
  expect((await failure({ url: url.replace('http', 'https') })).message).toBe(
    'no secure connection could be made. If it speaks plain HTTP, use http:// for it (EPROTO)',
  );
  close();
  expect(await failure()).toMatchObject({
    kind: 'unreachable',
    message: expect.stringMatching(/^(nothing is listening|it closed)/),
  });
});

test('Google lists its models in a form of its own, and an Azure deployment is its own list', async () => {
  const models = [
    { name: 'models/gemini-3', inputTokenLimit: 9000, thinking: true, supportedGenerationMethods: ['generateContent'] },
    { name: 'models/embedding', supportedGenerationMethods: ['embedContent'] },
  ];
  const { url, requests } = await startEndpoint((_request, response) => sendJson(response, { models }));
  expect(await listModels({ api: 'google', url, key: KEY }, signal)).toEqual([
    { id: 'gemini-3', traits: { contextTokens: 9000, thinkingLevels: ['low', 'high'] } },
  ]);
  expect(await listModels({ api: 'azure', url: `${url}/deployments/main${DATED}` }, signal)).toEqual([
    { id: 'main', traits: {} },
  ]);
  expect(requests).toMatchObject([{ headers: { 'x-goog-api-key': KEY } }]);
});

// Release 0.1 gave these digests for the prompts before the two replies.
test.each([
  [
    'anthropic',
    { parts: [{ text: 'Hm.', signature: 'sealed' }] },
    ['ZJgfR4dv8WYE0xhvxvXaER', 'iAfO6H1GS6oyC-529lmbaH'],
  ],
  ['openai', { parts: [{ text: 'Hm.' }], field: 'reasoning' }, ['ZJgfR4dv8WYE0xhvxvXaER', 'JJ7Y_QJawmXVJJ2SOzwRNr']],
])('on %s, thoughts that release 0.1 stored go back to their own server', (api, stored, digests) => {
  const rounds = digests.flatMap((after, n) => [
    { role: 'assistant', text: 'Yes.', calls: [{ id: `c${n}`, name: 't', input: {} }], thoughts: { after, ...stored } },
    { role: 'results', results: [{ call: `c${n}`, output: 'ok' }] },
  ]);
  const thoughtsSentTo = (url) => {
    const { messages } = promptOf({ api, url, id: 'm' }, { messages: [...ASK.messages, ...rounds], tools: [] });
    return JSON.stringify(messages).match(/Hm\./g) ?? [];
  };
  expect(thoughtsSentTo('https://example.com/v1')).toHaveLength(2);
  expect(thoughtsSentTo('https://example.org/v1')).toHaveLength(0);
});
