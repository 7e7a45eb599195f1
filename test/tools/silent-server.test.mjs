// Takes over five minutes, which is how long Node's `fetch` waits for a server's headers or its next bytes.
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withEndpoints } from '../../src/models/endpoints';
import { openEvents, sendEvents, startEndpoint } from '../support/endpoint-server.mjs';
import { startRig } from '../support/rig.mjs';

test('a server may be silent for as long as muster.stallTimeout allows', { timeout: 400_000 }, async () => {
  const { url, requests } = await startEndpoint(async ({ body }, response) => {
    if (body.model === 'after-headers') openEvents(response).flushHeaders();
    await setTimeout(310_000);
    sendEvents(response, [{ choices: [{ delta: { content: 'At last.' }, finish_reason: 'stop' }] }]);
  });
  const ids = ['before-headers', 'after-headers'];
  const models = Object.fromEntries(ids.map((id) => [id, { contextTokens: 100_000 }]));
  const source = { endpoints: () => ({ slow: { api: 'openai', url, models } }), keyOf: async () => undefined };
  const port = withEndpoints({ list: async () => [] }, source);
  const rig = await startRig({ port, settings: { stallTimeoutMs: 360_000 } });

  await rig.ok('team_create', { team_name: 'crew', members: ids.map((id) => ({ name: id, model: id, prompt: 'go' })) });
  const hasReplied = ({ members }, id) => members.get(id).transcript.some(({ text }) => text === 'At last.');
  await rig.until((state) => ids.every((id) => hasReplied(state, id)));
  const firstRequests = requests.filter(({ body }) => body.messages.every(({ role }) => role !== 'assistant'));
  expect(firstRequests).toHaveLength(2);
});
