import { onTestFinished } from 'vitest';
import { startModelServer } from '../agents/model-server.mjs';
import { sendEvents, sendJson, startEndpoint } from '../endpoint-server.mjs';

export const KEY = 'sk-or-test-4711';

const READY = { index: 0, id: 'a', type: 'function', function: { name: 'report_ready', arguments: '{"ready":true}' } };

/** An OpenAI-compatible server that wants `KEY`, lists two models, passes the trial, and answers members by `script`. */
export async function startProvider(script, listed = [{ id: 'big' }, { id: 'small' }], loaded = []) {
  const model = await startModelServer(script);
  onTestFinished(model.close);
  return startEndpoint(async ({ url, headers, body }, response) => {
    if (url === '/api/ps') return sendJson(response, { models: loaded });
    if (headers.authorization !== `Bearer ${KEY}`) return sendJson(response, { error: { message: 'Bad key' } }, 401);
    if (url.endsWith('/models')) return sendJson(response, { data: listed });
    const isTrial = body.tools[0].function.name === READY.function.name;
    if (isTrial && body.messages.at(-1).role === 'tool')
      return sendEvents(response, [{ choices: [{ delta: { content: 'done' }, finish_reason: 'stop' }] }]);
    if (isTrial)
      return sendEvents(response, [{ choices: [{ delta: { tool_calls: [READY] }, finish_reason: 'tool_calls' }] }]);
    const answer = await fetch(model.url + url, { method: 'POST', body: JSON.stringify(body) });
    response.writeHead(answer.status, { 'content-type': 'text/event-stream' }).end(await answer.text());
  });
}
