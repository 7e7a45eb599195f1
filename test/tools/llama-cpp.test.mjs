// Muster against a real llama.cpp server. Needs micromamba, conda-forge and Hugging Face the first time.
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { listModels } from '../../src/models/endpoints/listing';
import { streamFrom } from '../../src/models/endpoints/stream';
import { callsTools } from '../../src/models/endpoints/trial';
import { startEndpoint } from '../support/endpoint-server.mjs';
import { startLlama } from '../support/llama-server.mjs';
import { anyChat } from '../support/providers/chat-completions.mjs';
import { KEY, startProvider } from '../support/providers/index.mjs';
import { runWholeTeam, TRAITS } from '../support/providers/whole-team.mjs';
import { call, partsOf } from '../support/script.mjs';

const { signal } = new AbortController();
const TEMPLATE = join(import.meta.dirname, 'tool-calls.jinja');
const OPTIONS = `--alias smol --api-key ${KEY} --parallel 1 --threads 1 --temp 0`.split(' ');
const END_OF_REPLY = 2;

function llamaWith(options, layers) {
  const llama = { api: 'openai', key: KEY };
  beforeAll(async () => {
    const { url, close } = await startLlama([...OPTIONS, '--chat-template-file', TEMPLATE, ...options], layers);
    llama.url = url;
    return close;
  });
  return llama;
}

describe('with the model writing its own replies', () => {
  const llama = llamaWith(['--ctx-size', '1024', '--reasoning', 'off']);
  const model = { id: 'smol', contextTokens: 1024, outputTokens: 12 };

  async function ask(text, connection = llama) {
    const request = { messages: [{ role: 'user', text }], tools: [] };
    const parts = [];
    for await (const part of streamFrom({ connection, model, demands: new Set() }, request, signal)) parts.push(part);
    return parts.filter(({ kind }) => kind !== 'other');
  }

  test('the list has the size of the context', async () => {
    expect(await listModels(llama, signal)).toEqual([{ id: 'smol', traits: { contextTokens: 1024 } }]);
  });

  test('a reply streams in, is counted, and is marked where it is cut', async () => {
    const parts = await ask('What is the capital of France?');
    expect(parts.map(({ text = '' }) => text).join('')).toContain('Paris');
    expect(parts.slice(-2)).toMatchObject([{ kind: 'usage', usage: { output: 12 } }, { kind: 'cut' }]);
  });

  test("a prompt that is too long and a wrong key are told apart, in the server's words", async () => {
    await expect(ask('word '.repeat(2000))).rejects.toMatchObject({
      kind: 'overflow',
      status: 400,
      message: expect.stringContaining('exceeds the available context size'),
    });
    const refusal = { kind: 'refused', status: 401, message: 'Invalid API Key' };
    await expect(ask('Hello.', { ...llama, key: 'wrong' })).rejects.toMatchObject(refusal);
  });

  test('the trial finds that this model calls no tool', async () => {
    expect(await callsTools(llama, model, signal)).toBe(false);
  });
});

// No model that fits a test can lead a team. So each request goes to the server with the script's reply added as the
// model's first words, and the model may only end it. The server reads the history and the tools' schemas, parses the
// thinking and the calls, gives the ids, and streams the answer. One layer of the model is enough for that.
describe('with a script writing the replies', () => {
  const size = 2 * TRAITS.contextTokens;
  const llama = llamaWith(['--ctx-size', `${size}`, '--override-kv', `llama.context_length=int:${size}`], 1);

  const inTemplateForm = ({ text, name, input }) =>
    text ?? `<tool_call>{"name": "${name}", "arguments": ${JSON.stringify(input)}}</tool_call>`;

  async function startScripted(script) {
    const server = await startEndpoint(async ({ headers, body }, response) => {
      const content = partsOf(await script(anyChat.read({ body })))
        .map(inTemplateForm)
        .join('');
      const begun = { role: 'assistant', reasoning_content: 'Hm.', content };
      const answer = await fetch(`${llama.url}/chat/completions`, {
        method: 'POST',
        headers: { authorization: headers.authorization, connection: 'close' },
        body: JSON.stringify({
          ...body,
          messages: [...body.messages, begun],
          echo: true,
          logit_bias: [[END_OF_REPLY, 1000]],
        }),
      });
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') });
      await pipeline(Readable.fromWeb(answer.body), response);
    });
    return { ...server, api: 'openai', models: ['smol', 'smol-too'] };
  }

  test('the trial makes its round', async () => {
    const { url, requests } = await startScripted(({ messages }) =>
      messages.at(-1).results ? 'done' : call('report_ready', { ready: true }),
    );
    expect(await callsTools({ ...llama, url }, { id: 'smol', ...TRAITS }, signal)).toBe(true);
    expect(requests).toHaveLength(2);
  });

  test('a team makes parallel calls, thinks, compacts, restarts, and changes its model in mid-task', async () => {
    const { rig, here, there } = await runWholeTeam(startScripted, (script) => startProvider('Anthropic', script));
    expect(there.refusals).toEqual([]);
    expect(rig.team.state.members.get('bob').spend).toMatchObject({ estimated: 0 });
    const ownId = { id: expect.stringMatching(/^\w{32}$/) };
    const { messages } = here.requests.findLast(({ body }) => body.messages[0].content.includes('name is ann.')).body;
    expect(messages.findLast(({ tool_calls }) => tool_calls)).toMatchObject({
      reasoning_content: 'Hm.',
      tool_calls: [ownId, ownId],
    });
  });
});
