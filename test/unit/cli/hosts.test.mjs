import { expect, test } from 'vitest';
import { calls, startProject } from '../../support/command.mjs';
import { curlLine, startHost } from '../../support/own-host.mjs';
import { call } from '../../support/script.mjs';

const [DOWN, ENTER] = ['\x1b[B', '\r'];
const settings = { 'muster.permissions': 'sandbox', 'muster.check': '' };
const fetches = ({ host }) => call('run_command', { command: curlLine(host) });

test('without a terminal, --allow-host allows its host, and any other is refused with a warning', async () => {
  const [listed, other] = await Promise.all([startHost(), startHost()]);
  const project = await startProject({ script: calls(fetches(listed), fetches(other)), settings });
  const { result, stderr, stdout } = await project.json('run', 'fetch', '--allow-host', listed.host);
  expect([result.status, listed.visits(), other.visits()]).toEqual(['done', 1, 0]);
  expect(stdout + stderr).toContain(`add --allow-host ${other.host}.`);
  expect((await project.json('status')).result.members).toMatchObject([{ name: 'lead', sandboxed: true }]);
  expect(await project.run('run', 'fetch', '--allow-host', 'https://a.test')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give a host such as'),
  });
});

test('on a terminal, Always Allow holds for the next command', async () => {
  const server = await startHost();
  const project = await startProject({ script: calls(fetches(server), fetches(server)), settings });
  const terminal = project.startOnTerminal('run', 'fetch');
  await terminal.shows('lead asks to reach a host');
  await terminal.shows('Leave It for Later');
  terminal.type(DOWN + ENTER);
  expect([(await terminal.ended).screen, server.visits()]).toEqual([expect.stringContaining('is done'), 2]);
});
