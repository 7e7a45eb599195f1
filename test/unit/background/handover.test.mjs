import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { buildPrograms } from '../../../scripts/build.mjs';
import { continueInBackground, moveToPortableModel } from '../../../src/app/background';
import { changesInBackground } from '../../../src/app/background-checks';
import { sharedStorage } from '../../../src/app/shared-storage';
import { takeOver } from '../../../src/app/user-actions/storage';
import { answerApproval } from '../../../src/team/members/approvals';
import { startModelServer } from '../../support/agents/model-server.mjs';
import { endWithTest, isRunning } from '../../support/processes.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { notebook, run } from '../merging/workshop.mjs';
import { whenTeams } from '../teams/windows.mjs';

const KEY = 'sk-only-by-pipe';
const SLOW = { timeout: 20_000 };
const dist = mkdtempSync(join(tmpdir(), 'muster-dist-'));
beforeAll(() => buildPrograms(dist), 60_000);
afterAll(() => rmSync(dist, { recursive: true }));

/** A window whose lead has a goal, on an endpoint that gives one of `replies` after another. */
async function windowAtWork(replies, { settings, surroundings, ...options } = {}) {
  const server = await startModelServer(({ step }) => replies[step] ?? 'Done.');
  onTestFinished(server.close);
  vi.stubEnv('LOOPBACK_KEY', KEY);
  onTestFinished(() => vi.unstubAllEnvs());
  const models = { big: { contextTokens: 100_000 } };
  const endpoints = { loop: { api: 'openai', url: `${server.url}/v1`, keyVariable: 'LOOPBACK_KEY', models } };
  const written = { endpoints, defaultModel: 'loop/big', permissions: 'auto', ...settings };
  const root = scratchFolder();
  const rig = await startRig({
    root,
    ...options,
    surroundings: {
      shared: sharedStorage(root, { XDG_STATE_HOME: scratchFolder() }),
      settings: { get: (key) => ({ user: written[key] }) },
      runtime: { dist, node: process.execPath },
      ...surroundings,
    },
  });
  const team = await rig.goal('work');
  async function handOver(how) {
    const started = await continueInBackground(rig.muster, team, how);
    endWithTest(started.pid);
    return started;
  }
  return { rig, team, server, handOver };
}

test('a running command is waited for, and the detached process finishes the goal with a key that only it has', async () => {
  const [gate, later, heard] = [notebook(), notebook(), notebook()];
  const replies = [run(`${gate.awaited}; echo first`), run(`${later.awaited}; env`)];
  const settings = { hooks: { teamFinished: `sleep 0.2; cat >> ${heard.path}` } };
  const { rig, team, server, handOver } = await windowAtWork(replies, { settings });
  await rig.until(({ roster }) => roster[0].openCalls[0]?.started);
  vi.stubEnv('PATH', '/usr/bin:/bin');

  const { pid, log } = await handOver({ onWait: (what) => what.includes('lead') && gate.open() });
  const commandLine = execFileSync('ps', ['eww', '-p', String(pid)], { encoding: 'utf8' });
  await whenTeams(rig, () => rig.team.restriction?.owner?.pid === pid);
  later.open();
  await whenTeams(rig, () => !rig.team.restriction);

  const [first, environment] = server.requests.at(-1).allResults.map(({ output }) => output);
  expect(first).toBe('first\n[exit code 0]');
  expect(rig.team.state).toMatchObject({ goals: [{ report: 'Done.' }], pause: undefined });
  expect(heard.lines()).toHaveLength(1);
  await expect.poll(() => isRunning(pid), SLOW).toBe(false);
  expect(readFileSync(log, 'utf8')).toContain('The work is done.');
  const folder = rig.teams.folderOf(team.id);
  const stored = readdirSync(folder).filter((name) => !name.endsWith('.lock'));
  const texts = [commandLine, environment, ...stored.map((name) => readFileSync(join(folder, name), 'utf8'))];
  expect(texts.filter((text) => text.includes(KEY))).toEqual([]);
  expect(environment).not.toContain('ELECTRON_RUN_AS_NODE');
});

test('the detached process waits when the user is needed, and ends when a window takes the team over', async () => {
  const { rig, handOver } = await windowAtWork([run('touch made')], { settings: { permissions: 'edit' } });
  const { pid, log } = await handOver();
  await expect.poll(() => readFileSync(log, 'utf8'), SLOW).toContain('lead asks for approval: touch made');
  await whenTeams(rig, () => rig.team.state.approvals.size > 0);

  const team = await takeOver(rig.muster, rig.team);
  await team.commit('user', (change) => answerApproval(change, [...team.state.approvals.keys()][0], true));

  await rig.rest();
  expect(rig.read('made')).toBe('');
  await expect.poll(() => isRunning(pid), SLOW).toBe(false);
  expect(readFileSync(log, 'utf8')).toContain('The team has been taken over.');
});

test('a team goes on here if the user gives up waiting, or if the process cannot start', async () => {
  const gate = notebook();
  const surroundings = { runtime: { dist, node: '/no/such/node' } };
  const { rig, team, handOver } = await windowAtWork([run(gate.awaited)], { surroundings });
  await rig.until(({ roster }) => roster[0].openCalls[0]?.started);

  await expect(handOver({ signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'CANCELLED' });
  await expect(handOver({ now: true })).rejects.toThrow(/ENOENT.*so it stays here/);

  gate.open();
  await team.until(() => team.state.goals[0].report === 'Done.');
  await expect(handOver()).rejects.toThrow('has no work left to do');
});

test("a member on a model of the editor's cannot go along until it is moved, and the user hears what is left behind", async () => {
  const server = call('run_command', { command: 'sleep 600', run_in_background: true });
  const { rig, team, handOver } = await windowAtWork([], {
    settings: { defaultModel: 'test/scripted', memberTools: ['mcp_*'] },
    script: ({ step }) => (step === 0 ? server : new Promise(() => undefined)),
    editorTools: { list: () => [{ name: 'mcp_search', description: '', inputSchema: {} }] },
  });
  await rig.until(({ runningJobs }) => runningJobs.size > 0);

  const refusal = await handOver().catch((error) => error);
  expect(refusal.message).toContain(
    'lead cannot run in the background, because only the editor can call test/scripted.',
  );
  expect(team.state.pause).toBeUndefined();
  await moveToPortableModel(rig.muster, team, refusal.members, 'loop/big');

  expect(await changesInBackground(rig.muster, team)).toEqual([
    expect.stringContaining("lead will not have the editor's tools"),
    expect.stringContaining('will be stopped, and the members that started them will be told: sleep 600'),
    expect.stringContaining("New teammates will use the lead's model"),
  ]);
  await handOver({ now: true });
  await whenTeams(rig, () => rig.team.state.goals[0].report === 'Done.');
  expect([...rig.team.state.jobs.values()]).toMatchObject([{ status: 'killed' }]);
});
