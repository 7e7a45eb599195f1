// What ordinary projects need of the sandbox.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, initRepository } from '../support/repository.mjs';
import { makeUser } from '../unit/sandbox/rig.mjs';

test("a setup gets the user's submodules", async () => {
  const { root, home, checkOut, open } = await makeUser({ inHome: { 'library/lib.txt': 'from the library' } });
  const local = ['-c', 'protocol.file.allow=always'];
  git(root, ...local, 'submodule', 'add', initRepository(join(home, 'library')), 'library');
  commitAll(root);
  await checkOut('1');
  const setup = open();
  expect(
    (await setup.run(`git ${local.join(' ')} submodule -q update --init --recursive && cat library/lib.txt`)).report,
  ).toBe('from the library\n[exit code 0]');
});

test('a program that listens on a Unix socket is told what to do', async () => {
  const { report, blocked } = await (
    await makeUser()
  )
    .open()
    .run(`node -e 'net.createServer().listen(os.tmpdir() + "/1.pipe")'`);
  expect(blocked).toEqual([{ kind: 'socket', target: 'a Unix socket' }]);
  expect(report).toContain('Use a port on localhost');
});
