// Real curl and npm through the sandbox's proxy, to servers of the test's own.
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { makeUser, serve } from '../unit/sandbox/rig.mjs';

const viaProxy = (...ports) =>
  `curl -sS --noproxy '' -Z --parallel-immediate --no-progress-meter ${ports.map((port) => `http://localhost:${port}/`).join(' ')}`;

test('hosts that come together are one question, whose wait is not on the clock and whose answer ends with the command', async () => {
  const user = await makeUser();
  const [good, bad] = [await serve(), await serve()];
  const [goodHost, badHost] = [good, bad].map(({ port }) => `localhost:${port}`);
  const questions = [];
  let waitMs = 2500;
  const ann = user.open({
    async askAboutHosts(hosts, signal) {
      questions.push({ hosts: hosts.toSorted(), signal });
      return setTimeout(waitMs, [goodHost]);
    },
  });
  await ann.run('true');

  const outcome = await ann.run(`${viaProxy(good.port, bad.port)}; ${viaProxy(good.port, bad.port)}`, {
    timeoutMs: 2000,
  });
  expect(outcome).toMatchObject({ timedOut: false, blocked: [{ kind: 'hosts', target: badHost }] });
  expect(outcome.report).toContain(`[The sandbox blocked ${badHost}`);
  expect([good.requests.length, bad.requests.length]).toEqual([2, 0]);
  expect(questions.map(({ hosts, signal }) => [hosts, signal.aborted])).toEqual([[[goodHost, badHost].sort(), true]]);

  waitMs = 0;
  await ann.run(viaProxy(good.port));
  expect(questions).toHaveLength(2);

  // A listed port of the user's machine is reached unasked, also by a program that knows no proxy.
  ann.policy.allowed = { hosts: [badHost] };
  expect((await ann.run(`${viaProxy(bad.port)}; curl -sS ${badHost}`)).report).toBe('servedserved\n[exit code 0]');
  expect(questions).toHaveLength(2);
});

test.each(['a variable', '~/.npmrc'])(
  "npm reaches the user's mirror through the proxy in %s, with the token only if that is allowed",
  async (where) => {
    const logins = [];
    const proxy = await serve((request, response) => {
      logins.push(request.headers.authorization);
      response.writeHead(request.headers.authorization ? 200 : 401).end('{"username":"ann"}');
    });
    const address = `http://127.0.0.1:${proxy.port}`;
    const npmrc = ['registry=http://mirror.test/', '//mirror.test/:_authToken=made-up', 'update-notifier=false'];
    if (where === '~/.npmrc') npmrc.push(`proxy=${address}`);
    const user = await makeUser({ inHome: { '.npmrc': npmrc.join('\n') } });
    if (where === 'a variable') vi.stubEnv('HTTP_PROXY', address);
    const setup = user.open({ allowed: { hosts: ['mirror.test'] } });

    expect((await setup.run('npm ping')).blocked).toEqual([{ kind: 'read', target: '~/.npmrc' }]);
    setup.policy.allowed.read = ['~/.npmrc'];
    expect((await setup.run('npm whoami')).report).toBe('ann\n[exit code 0]');
    expect(logins).toEqual([undefined, 'Bearer made-up']);
    expect(proxy.requests.map((url) => new URL(url).host)).toEqual(['mirror.test', 'mirror.test']);
  },
);
