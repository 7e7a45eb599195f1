// How agents are started with the traits of Windows, and with this process as the Node on the PATH.
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startProcess } from '../../../src/hosts/acp/agent-process';
import { outputOf } from '../../../src/hosts/agent/program-output';
import { prepareLaunch } from '../../../src/hosts/claude-code/launch';
import { createPanes } from '../../../src/hosts/panes';
import { launchFile } from '../../../src/hosts/panes/protocol';
import { thisInstallation } from '../../../src/platform/programs';
import { system, traitsOf } from '../../../src/platform/traits';
import { scratchFolder } from '../../support/rig.mjs';

/** Vitest does not isolate these files from each other, so a mocked module would reach other tests. */
function replaceFields(object, fields) {
  const before = { ...object };
  Object.assign(object, fields);
  onTestFinished(() => void Object.assign(object, before));
}

beforeEach(() => {
  // Here the whole of a Windows path is one name, which is looked up on this machine's PATH.
  const programs = scratchFolder();
  symlinkSync(process.execPath, join(programs, 'C:\\nodejs\\node.exe'));
  vi.stubEnv('PATH', programs + delimiter + process.env.PATH);
  onTestFinished(vi.unstubAllEnvs);
  replaceFields(thisInstallation, { platform: 'win32', env: { PATH: 'C:\\nodejs' }, exists: () => true });
  replaceFields(system, { ...traitsOf('win32'), usesNamedPipes: false });
});

const runtime = { dist: '/dist', node: 'Code.exe' };
const ONLY_PATH = 'NoDefaultCurrentDirectoryInExePath';

test("Claude Code's hooks run plain Node, so its commands get no variable that turns Electron into Node", async () => {
  const folder = scratchFolder();
  const seat = { folder, gateway: {}, member: {}, notes: {}, prompt: '', permissions: 'ask' };

  const { env } = await prepareLaunch(seat, { command: 'claude', args: [], env: {} }, runtime);

  expect(env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
  const { hooks } = JSON.parse(readFileSync(join(folder, 'claude-settings.json'), 'utf8'));
  const commands = Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks));
  expect([...new Set(commands.map(({ command }) => command))]).toEqual([process.execPath]);
});

test('an agent that is checked, or runs without a terminal, takes programs only from the PATH', async () => {
  const agent = { command: process.execPath, args: ['-p', `process.env.${ONLY_PATH}`], env: {} };

  expect((await outputOf(agent, [])).printed).toBe('1\n');
  expect(await text(startProcess(agent, scratchFolder()).output)).toBe('1\n');
});

test("an agent's terminal runs plain Node, and the agent takes programs only from the PATH", async () => {
  const folder = scratchFolder();
  let argv, launch;
  async function open(opening) {
    argv = opening.argv;
    launch = JSON.parse(readFileSync(launchFile(folder, argv.at(-1)), 'utf8'));
    throw new Error('There is no terminal here.');
  }
  const panes = createPanes({ runtime, placement: () => 'panel', editor: { open }, env: {} });
  const program = { command: 'claude', args: [], env: {} };

  await expect(panes.open({ folder, title: 'ann', cwd: folder, program })).rejects.toThrow('no terminal here');

  expect(argv.slice(0, 2)).toEqual([process.execPath, join('/dist', 'launcher.program.js')]);
  expect(launch.env).toEqual({ [ONLY_PATH]: '1' });
});
