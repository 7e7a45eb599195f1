import { readFileSync, statSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createGateway } from '../../../src/gateway';
import { release } from '../../../src/team/members/loops';
import { openOwnHost } from '../../support/agents/own-host.mjs';

async function post({ url, token }, path, body, headers = {}) {
  const common = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const sent = request(url + path, {
    method: 'POST',
    agent: false,
    headers: { ...common, ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });
  const [response] = await once(sent.end(typeof body === 'string' ? body : JSON.stringify(body)), 'response');
  sent.on('error', () => {});
  return { status: response.statusCode, body: await text(response) };
}

const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });

async function mcp({ gateway }, method, params) {
  const { body } = await post(gateway, '/mcp', rpc(method, params));
  return JSON.parse(/^data: (.*)$/m.exec(body)[1]).result;
}

test('each member is served its own tools, and acts as itself whatever it claims', async () => {
  const stage = await openOwnHost();
  const [ann, bob] = [await stage.seat('ann'), await stage.seat('bob')];
  const callAs = (seat, name, input) => mcp(seat, 'tools/call', { name, arguments: input });
  expect(ann.gateway.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(bob.gateway).toEqual({ url: ann.gateway.url, token: expect.not.stringContaining(ann.gateway.token) });

  const names = (await mcp(ann, 'tools/list')).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['send_message', 'team_task_update']));
  expect(names).toEqual(expect.not.arrayContaining(['spawn_teammate']));
  expect(names).toEqual(expect.not.arrayContaining(['run_command']));
  expect(await callAs(ann, 'team_shutdown', {})).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^NOT_ALLOWED/) }],
  });
  expect((await callAs(ann, 'send_message', { recipient: 'lead', content: 'hi', from: 'user' })).isError).toBe(true);

  await callAs(ann, 'message_teammate', { member_name: 'bob', message: 'hi', delivery: 'quiet' });
  await callAs(bob, 'read_inbox', {});
  expect(stage.inbox('bob')).toMatchObject([{ from: 'ann', content: 'hi', state: 'seen' }]);
});

test('a wrong token is a 401, a foreign Host or Origin a 403, and a huge body a 413, on every route', async () => {
  const stage = await openOwnHost();
  const [{ gateway, onHook }, bob] = [await stage.seat('ann'), await stage.seat('bob')];
  onHook((name, body) => ({ name, body }));
  await stage.stop('bob');

  for (const path of ['/mcp', '/hooks/ping']) {
    const statusOf = async (channel, headers, body = rpc('tools/list')) =>
      (await post(channel, path, body, headers)).status;
    expect(await statusOf(gateway)).toBe(200);
    expect(await statusOf({ url: gateway.url })).toBe(401);
    expect(await statusOf({ ...gateway, token: `${gateway.token}x` })).toBe(401);
    expect(await statusOf(bob.gateway)).toBe(401);
    expect(await statusOf(gateway, { host: 'elsewhere.example' })).toBe(403);
    expect(await statusOf(gateway, { origin: 'https://elsewhere.example' })).toBe(403);
    expect(await statusOf(gateway, {}, '{ not json')).toBe(400);
    expect(await statusOf(gateway, {}, rpc('tools/list', { pad: 'x'.repeat(4 * 1024 * 1024) }))).toBe(413);
  }
  expect(JSON.parse((await post(gateway, '/hooks/ping', [1])).body)).toEqual({ name: 'ping', body: [1] });
  expect((await post(gateway, '/elsewhere', {})).status).toBe(404);
});

test('the stdio route serves the same tools, and ends with too long a line or with its member', async () => {
  const stage = await openOwnHost();
  const [{ gateway }] = [await stage.seat('ann'), await stage.seat('bob')];
  async function connect() {
    const headers = { authorization: `Bearer ${gateway.token}` };
    const input = request(`${gateway.url}/mcp/stdio`, { method: 'POST', agent: false, headers }).on('error', () => {});
    input.flushHeaders();
    const [output] = await once(input, 'response');
    return { input, output, closed: new Promise((resolve) => output.on('close', resolve)) };
  }
  expect((await post({ url: gateway.url }, '/mcp/stdio', '')).status).toBe(401);

  const { input, output, closed } = await connect();
  input.write(`${JSON.stringify(rpc('tools/call', { name: 'list_teammates' }))}\n`);
  expect(JSON.parse((await once(output, 'data'))[0]).result.content[0].text).toContain('"name":"bob"');

  const flooded = await connect();
  flooded.output.resume();
  flooded.input.write('x'.repeat(4 * 1024 * 1024 + 1));
  await flooded.closed;
  await stage.stop('ann');
  await closed;
});

test('a token is only in a private file, and the port closes with the last member', async () => {
  const stage = await openOwnHost();
  const { gateway, folder } = await stage.seat('ann');
  expect(statSync(join(folder, 'channel.json')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(stage.storage, stage.team.id, '000001.jsonl'), 'utf8')).not.toContain(gateway.token);

  await stage.stop('ann');
  await expect(post(gateway, '/mcp', rpc('tools/list'))).rejects.toThrow('ECONNREFUSED');
});

test('a port that an earlier window is just letting go of is waited for, and one that stays taken is given up', async () => {
  async function occupy() {
    const server = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    return server;
  }
  const [leaving, staying] = [await occupy(), await occupy()];
  const ports = [leaving, staying].map((server) => server.address().port);
  const gateway = createGateway(() => {});
  const first = await gateway.register({ team: 'a', token: 'first', gatewayCaller: {} });
  first.revoke();
  const registered = Promise.all(
    ports.map((port) => gateway.register({ team: 'a', token: `token ${port}`, gatewayCaller: {}, port })),
  );
  setImmediate(() => leaving.close());

  const passes = await registered;
  onTestFinished(() => passes.forEach((pass) => pass.revoke()));
  expect(passes[0].port).toBe(ports[0]);
  expect(ports).not.toContain(passes[1].port);
});

test('agents that answer each other within one turn are held, and the mail goes out once the user lets it', async () => {
  const stage = await openOwnHost({ settings: { maxExchanges: 1 } });
  const [ann, bob] = [await stage.seat('ann'), await stage.seat('bob')];
  for (const seat of [ann, bob]) seat.working();
  await stage.until(({ working }) => working.size === 2);
  const send = (seat, recipient) =>
    mcp(seat, 'tools/call', { name: 'send_message', arguments: { recipient, content: 'Hi.' } });
  await send(ann, 'bob');
  await send(bob, 'ann');
  const third = send(ann, 'bob');
  await Promise.race([third, stage.until(({ members }) => members.get('ann').hold)]);
  expect([stage.needs(), stage.inbox('bob').length]).toMatchObject([[{ kind: 'held', member: 'ann' }], 1]);

  await stage.team.commit('user', (change) => release(change, change.state.members.get('ann')));
  expect([(await third).isError, stage.inbox('bob').length]).toEqual([false, 2]);
});
