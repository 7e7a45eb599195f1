import { expect, test } from 'vitest';
import { freePort, makeUser } from './rig.mjs';

const server = (port, host = '127.0.0.1') =>
  `node -e 'http.createServer((q, s) => q.method === "GET" ? s.end("from inside") : q.pipe(s)).listen(${port}, "${host}", () => console.log("up"))'`;
const textAt = (port, request) =>
  fetch(`http://localhost:${port}/`, request).then(
    (answer) => answer.text(),
    () => 'nothing',
  );
const SOON = { timeout: 20_000 };

test("a later command and the user's browser reach a member's server, and another member does not", async () => {
  const user = await makeUser();
  const port = await freePort();
  const [ann, bob] = [user.open({ port }), user.open()];
  const stop = new AbortController();
  const background = ann.start(server(port), { signal: stop.signal });
  await expect.poll(background.output, SOON).toBe('up\n');

  expect((await ann.run(`curl -sS localhost:${port}`)).report).toBe('from inside\n[exit code 0]');
  await expect.poll(() => textAt(port), SOON).toBe('from inside');
  const body = 'large '.repeat(500_000);
  expect((await textAt(port, { method: 'POST', body })) === body).toBe(true);
  expect((await bob.run(`curl -sS localhost:${port}`)).succeeded).toBe(false);
  expect((await user.outside.run(`curl -sS localhost:${port}`)).succeeded).toBe(true);

  stop.abort();
  await background.done;
  await expect.poll(async () => (await user.outside.run(`curl localhost:${port}`)).exitCode, SOON).toBe(7);
});
