// An endpoint on loopback whose every answer a test writes itself, in the forms that the providers document.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** `answer({ url, headers, body }, response)` sends the answer. `requests` holds what it was given. */
export async function startEndpoint(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { url: request.url, headers: request.headers, body: JSON.parse((await text(request)) || 'null') };
    requests.push(seen);
    await answer(seen, response, requests.length - 1);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}

export const sendJson = (response, value, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));

export const openEvents = (response) =>
  response.headersSent ? response : response.writeHead(200, { 'content-type': 'text/event-stream' });

export const sendEvents = (response, events) =>
  openEvents(response).end(
    events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
  );
