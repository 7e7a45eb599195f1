// A stand-in for each provider, which refuses what that provider is known to refuse, in its words or the start of them.
// A rule names its source: the provider's docs or package, or as `owner/repository#n` a GitHub thread that quotes it.
// Only the model behind it is a script: a function from `{ model, messages, tools, thinking }` to what `partsOf` takes.
import { openEvents, sendEvents, sendJson, startEndpoint } from '../endpoint-server.mjs';
import { partsOf } from '../script.mjs';
import { azureDeployment, deepSeek, geminiChat, kimi, openAiChat, openRouter } from './chat-completions.mjs';
import { gemini } from './gemini.mjs';
import { anthropic, anthropicStyle } from './messages.mjs';
import { azureResponses, openAiResponses } from './responses.mjs';
import { demand, Refused } from './rules.mjs';

export const KEY = 'sk-stand-in-0815';
export const USAGE = { input: 100, output: 10 };

const GPT = ['gpt-5.4', 'gpt-5.4-mini'];
const GEMINI = ['gemini-3.1-pro-preview', 'gemini-3-flash-preview'];
const DEEPSEEK = ['deepseek-v4-pro', 'deepseek-v4-flash'];
const DEPLOYMENTS = ['main', 'spare'];

/** `asks` matches the one refusal that Muster cannot foresee from the address, and must learn from. */
export const PROVIDERS = {
  OpenAI: { api: 'openai-responses', serves: [openAiResponses, openAiChat], models: GPT },
  'OpenAI, set up for Chat Completions': {
    api: 'openai',
    serves: [openAiResponses, openAiChat],
    models: GPT,
    asks: /use \/v1\/responses/,
  },
  Anthropic: { api: 'anthropic', serves: [anthropic], models: ['claude-opus-4-6', 'claude-sonnet-4-6'] },
  Google: { api: 'google', path: '/v1beta', serves: [gemini], models: GEMINI },
  Azure: {
    api: 'azure',
    path: '/openai?api-version=2025-04-01-preview',
    serves: [azureResponses],
    models: DEPLOYMENTS,
  },
  'an Azure deployment': {
    api: 'azure',
    path: '/openai/deployments/main?api-version=2025-01-01-preview',
    serves: [azureDeployment],
    models: DEPLOYMENTS,
    attachesOnlyIds: true,
  },
  OpenRouter: {
    api: 'openrouter',
    serves: [openRouter],
    models: ['anthropic/claude-opus-4.6', 'google/gemini-3.1-pro-preview'],
    asks: /missing a thought_sig/,
  },
  DeepSeek: { api: 'deepseek', serves: [deepSeek], models: DEEPSEEK },
  'DeepSeek behind a gateway': { api: 'openai', serves: [deepSeek], models: DEEPSEEK, asks: /must be passed back/ },
  "DeepSeek on Anthropic's API": {
    api: 'anthropic',
    serves: [anthropicStyle],
    models: DEEPSEEK,
    asks: /must be passed back/,
  },
  'Gemini behind a gateway': { api: 'openai', serves: [geminiChat], models: GEMINI, asks: /missing a thought_sig/ },
  Kimi: { api: 'openai', serves: [kimi], models: ['kimi-k2.5', 'kimi-k2-thinking'], asks: /content is missing/ },
};

let replyCount = 0;

/**
 * Each of `replies` has a `mark` that is in all that the provider attached to it, and in nothing else.
 * The script's `keepAlive()` sends what the provider sends while its model thinks.
 */
export async function startProvider(name, script) {
  const { api, path = '/v1', serves, models } = PROVIDERS[name];
  const replies = [];
  const refusals = [];
  const hasMade = (model, mark) => replies.some((reply) => reply.model === model && reply.mark === mark);

  async function answer(wire, request, response) {
    const { model } = request;
    const key = wire.keyIn(request.headers);
    demand(key === KEY, ...wire.badKey(key));
    demand(models.includes(model), `The stand-in has no model ${model}.`, 404);
    const seen = { model, ...wire.read(request, { replies, hasMade }) };
    const keepAlive = () => openEvents(response).write(wire.keepAlive);
    const parts = partsOf(await script({ ...seen, body: request.body, keepAlive }));
    const number = ++replyCount;
    const reply = {
      number,
      mark: `mark${number}x`,
      model,
      request,
      text: parts.map(({ text = '' }) => text).join(''),
      calls: parts.filter(({ kind }) => kind === 'call'),
      isCut: parts.some(({ kind }) => kind === 'cut'),
      usage: USAGE,
    };
    reply.calls = reply.calls.map((call, index) => ({ ...call, id: wire.callId(reply, index) }));
    replies.push(reply);
    sendEvents(response, wire.events(reply, request));
  }

  const server = await startEndpoint(async ({ url, headers, body }, response) => {
    const { pathname, searchParams: query } = new URL(url, 'http://127.0.0.1');
    const wire = serves.find(({ path }) => path.test(pathname));
    try {
      demand(wire, `The stand-in has nothing at ${pathname}.`, 404);
      await answer(wire, { headers, body, query, model: wire.path.exec(pathname)[1] ?? body.model }, response);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusals.push(error.message);
      sendJson(response, (wire ?? serves[0]).error(error.message, error.status), error.status);
    }
  });
  return { ...server, api, url: new URL(server.url).origin + path, models, replies, refusals };
}
