// A server of the test's own, which a sandboxed command reaches only as it would a host on the internet.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export async function startHost() {
  let visits = 0;
  const server = createServer((_, response) => {
    visits++;
    response.end('hello');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, visits: () => visits };
}

/** A command that fetches from the host through the sandbox's proxy, which loopback would otherwise go around. */
export const curlLine = (host) => `curl -sf --noproxy '' http://${host}/`;
