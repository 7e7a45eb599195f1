// A scripted model on loopback, for the real agent CLIs. Each file in wire/ speaks one provider's format, and exports:
//
//   matches(path)                     whether a request is for it
//   read(body, path)                  { model, system, messages, tools }: `system` is text, `messages` are in the shapes of
//                                     the model port, `tools` are names. Or { answer }: JSON to send without the script.
//   write(response, parts, request)   sends `partsOf` a reply; `request` is what `read` gave, with `body`
import { EventEmitter, once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { partsOf, readConversation } from '../script.mjs';

const wire = new URL('wire/', import.meta.url);
const formats = await Promise.all(readdirSync(wire).map((name) => import(new URL(name, wire).href)));

/** For a script to throw. */
export const httpError = (status, message) => Object.assign(new Error(message), { status });

/** Each CLI gives the tools of an MCP server a prefix of its own. */
const unprefixed = (name) => name.replace(/^.*muster[-_./]+/, '');

/**
 * `script(seen, { signal })` is as in ../script.mjs, with Muster's tools under their plain names; `seen` also has `system`
 * and `body`. A request with no tools or no member, such as for a title, is answered without it and not recorded.
 */
export async function startModelServer(script) {
  const events = new EventEmitter().setMaxListeners(0);
  const model = {
    script,
    requests: [],
    /** The first request, past or to come, that `matches`. */
    async request(matches) {
      while (!model.requests.some(matches)) await once(events, 'request');
      return model.requests.find(matches);
    },
  };

  async function reply({ system = '', messages, tools, ...request }, signal) {
    const member = /Your name is ((?:muster\.)?[^\s.]+)\./.exec(
      [system, ...messages.map(({ text }) => text)].join('\n'),
    )?.[1];
    if (!member || tools.length === 0) return partsOf('Untitled');
    const plain = messages.map((message) => ({
      ...message,
      calls: message.calls?.map((made) => ({ ...made, name: unprefixed(made.name) })),
    }));
    const seen = { ...request, ...readConversation(plain), system, messages, member, tools: tools.map(unprefixed) };
    model.requests.push(seen);
    events.emit('request');
    const offered = (name) => tools.find((tool) => tool !== name && unprefixed(tool) === name) ?? name;
    return partsOf(await model.script(seen, { signal })).map((part) =>
      part.kind === 'call' ? { ...part, name: offered(part.name) } : part,
    );
  }

  async function serve(request, response) {
    const format = request.method === 'POST' && formats.find(({ matches }) => matches(request.url));
    if (!format) throw httpError(404, 'Not found');
    const body = await json(request);
    const { answer, ...read } = format.read(body, request.url);
    if (answer) return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    const hungUp = new AbortController();
    response.on('close', () => hungUp.abort());
    format.write(response, await reply({ ...read, body }, hungUp.signal), { ...read, body });
  }

  const server = createServer((request, response) =>
    serve(request, response).catch((error) => {
      if (!error.status && !response.destroyed) console.error(error);
      // A CLI whose retries cannot be turned off is told to make none, or not to wait between them.
      const headers = { 'content-type': 'application/json', 'x-should-retry': 'false', 'retry-after-ms': '1' };
      if (!response.headersSent) response.writeHead(error.status ?? 400, headers);
      response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: error.message } }));
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}
