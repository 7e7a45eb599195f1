// Real npm in the sandbox, against a registry of the test's own that wants a made-up token from ~/.npmrc.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildPrograms } from '../../scripts/build.mjs';
import { calls, commandIn, startProject } from '../support/command.mjs';
import { writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const TOKEN = 'made-up-token';
const MANIFEST = { name: 'inner', version: '1.0.0' };

async function startRegistry() {
  const folder = scratchFolder({ 'package/package.json': JSON.stringify(MANIFEST), 'package/index.js': '' });
  execFileSync('tar', ['czf', 'inner.tgz', 'package'], { cwd: folder });
  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end('{}');
    if (url.endsWith('.tgz')) return response.end(readFileSync(join(folder, 'inner.tgz')));
    const version = { ...MANIFEST, dist: { tarball: `http://${headers.host}/inner.tgz` } };
    response.end(JSON.stringify({ name: 'inner', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `localhost:${server.address().port}`;
}

test('the token is offered on the terminal, and then installs for the check and for a member, who cannot read it', async () => {
  const registry = await startRegistry();
  const tryAll = `node -e "require('inner')" && ! grep -s ${TOKEN} ~/.npmrc "$npm_config_userconfig" | grep .`;
  let letLeadGoOn;
  const answered = new Promise((resolve) => (letLeadGoOn = resolve));
  const dist = scratchFolder();
  await buildPrograms(dist);
  const project = await startProject({
    command: commandIn(dist),
    files: { 'package.json': JSON.stringify({ dependencies: { inner: '1.0.0' } }), '.gitignore': 'node_modules' },
    script: async (seen) => {
      await answered;
      return calls(call('run_command', { command: `${tryAll} && touch b.txt` }))(seen);
    },
    settings: { 'muster.permissions': undefined, 'muster.sandbox': { hosts: [registry] } },
    env: { PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter) },
  });
  writeFiles(project.home, {
    '.npmrc': `registry=http://${registry}/\n//${registry}/:_authToken=${TOKEN}\naudit=false\nupdate-notifier=false\n`,
  });

  const running = project.startOnTerminal(
    'run',
    'add b',
    '--setup',
    'npm install --no-package-lock',
    '--check',
    tryAll,
  );
  await running.shows('You can allow reading ~/.npmrc for the setup command only.');
  await running.shows('Leave It for Later');
  running.type('\r');
  await running.shows('Allow and Retry');
  letLeadGoOn();

  expect(await running.ended).toMatchObject({ code: 0, screen: expect.stringMatching(/added +b\.txt/) });
});
