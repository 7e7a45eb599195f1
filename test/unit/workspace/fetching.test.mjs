// Every name here resolves to the test's own server, through the resolver that the test passes in.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { isPrivateAddress } from '../../../src/workspace/web/addresses';
import { startWorker } from './worker.mjs';

const HTML = `<html><head><title>T</title><style>p {}</style></head><body><nav>Menu</nav><h1>Caf\xe9</h1><script>run()</script>
<p>See <a href="../api">the API</a>.</p><pre>if (a)\n  b();</pre><table><tr><th>k</th><th>v</th></tr><tr><td>1</td><td>2</td></tr></table>`;

const PAGES = {
  '/docs/page': [
    200,
    { 'content-type': 'text/html; charset=iso-8859-1', 'content-encoding': 'gzip' },
    gzipSync(Buffer.from(HTML, 'latin1')),
  ],
  '/plain': [200, { 'content-type': 'text/plain' }, 'plain <b>'],
  '/long': [200, { 'content-type': 'text/plain' }, `${'word\n'.repeat(10_000)}end`],
  '/binary': [200, { 'content-type': 'application/zip' }, 'PK\0'],
  '/bomb': [200, { 'content-encoding': 'gzip' }, gzipSync('a'.repeat(6_000_000))],
  '/loop': [302, { location: '/loop' }],
};

/** Names that start with `inner` count as private, and the others stand in for public ones. */
async function startWeb(settings) {
  const seen = { requests: [], lookups: [] };
  const server = createServer(({ url, headers }, response) => {
    seen.requests.push(headers.host.split(':')[0] + url.split('?')[0]);
    const [, location] = url.split('?to=');
    const [status, fields, body] = location ? [302, { location }] : (PAGES[url] ?? [404, {}, 'No such page.']);
    response.writeHead(status, fields).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = (name) => `${name}:${server.address().port}`;
  async function resolveHost(name) {
    seen.lookups.push(name);
    return [{ address: '127.0.0.1', isPrivate: name.startsWith('inner') }];
  }
  const worker = await startWorker({ settings: settings?.(host), surroundings: { resolveHost } });
  const url = (name, path) => `http://${host(name)}${path}`;
  return { ...worker, ...seen, host, url, fetch: (...place) => worker.use('fetch_page', { url: url(...place) }) };
}

test('a page comes as readable text, from the address that was checked', async () => {
  const web = await startWeb();
  expect(await web.fetch('docs.test', '/docs/page')).toBe(
    `[From ${web.url('docs.test', '/docs/page')}]\nCafé\n\nSee the API [${web.url('docs.test', '/api')}].\n\nif (a)\n  b();\n\nk | v | \n1 | 2 | `,
  );
  expect([web.lookups, web.requests]).toEqual([['docs.test'], ['docs.test/docs/page']]);
  expect(await web.fetch('docs.test', '/plain')).toMatch(/\nplain <b>$/);
});

test('a long page is cut, and kept whole', async () => {
  const [, file] = /Cut here, in line 6001.* in (\S+)\]$/.exec(await (await startWeb()).fetch('docs.test', '/long'));
  expect(readFileSync(file, 'utf8')).toBe(PAGES['/long'][2]);
});

test('what cannot be fetched or read is refused with its cause', async () => {
  const web = await startWeb();
  const causes = {
    '/none': 'status 404.\nNo such page.',
    '/binary': 'not text, but application/zip',
    '/bomb': 'over 5 MiB',
    '/loop': 'more than 10 times',
    '/?to=ftp://docs.test/': 'not an http or https address',
  };
  for (const [path, cause] of Object.entries(causes)) expect(await web.fetch('docs.test', path)).toContain(cause);
  expect(await web.fetch('ann:secret@docs.test', '/plain')).toContain('without a password');
});

test('a host that is not listed asks before its name is looked up, also after a redirect', async () => {
  const web = await startWeb((host) => ({ permissions: 'edit', allowedHosts: [host('docs.test')] }));
  for (const isAllowed of [false, true]) {
    const output = web.fetch('docs.test', `/?to=${web.url('other.test', '/plain')}`);
    const [request] = await web.approvals();
    expect(request).toMatchObject({ kind: 'host', subject: web.host('other.test'), reach: expect.anything() });
    expect(web.lookups).not.toContain('other.test');
    await web.answer(request, isAllowed);
    expect(await output).toMatch(isAllowed ? /plain <b>$/ : /^NOT_ALLOWED: The user has not allowed other.test/);
  }
  expect(web.requests).toEqual(['docs.test/', 'docs.test/', 'other.test/plain']);
});

test.for(['inner.test', '127.0.0.1', '0x7f.1', 'localhost'])(
  'a redirect to %s asks even under auto and though it is listed, and offers no lasting answer',
  async (name) => {
    const web = await startWeb((host) => ({ permissions: 'auto', allowedHosts: [host(name)] }));
    for (const isAllowed of [true, false]) {
      const output = web.fetch('docs.test', `/?to=${web.url(name, '/plain')}`);
      const [request] = await web.approvals();
      expect([request.reason, request.reach]).toEqual([expect.stringContaining('is a private address'), undefined]);
      await web.answer(request, isAllowed);
      expect(await output).toMatch(isAllowed ? /plain <b>$/ : /^NOT_ALLOWED/);
    }
    expect(web.requests.filter((one) => one.endsWith('/plain'))).toHaveLength(1);
  },
);

test('an address is private unless it is on the public internet', () => {
  const inside =
    '0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.1.1 255.255.255.255 :: ::1 fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::';
  expect(inside.split(' ').filter((address) => !isPrivateAddress(address))).toEqual([]);
  expect(['172.32.0.1', '203.0.114.1', '2a00::1'].filter(isPrivateAddress)).toEqual([]);
});
