// Real agent CLIs, each in a worktree of its own.
import { expect, test } from 'vitest';
import { opencode } from '../support/agents/acp.mjs';
import { setUp as claudeCode } from '../support/agents/claude-code.mjs';
import { setUp as codex } from '../support/agents/codex.mjs';
import { setUp as pi } from '../support/agents/pi.mjs';
import { skipShortWaits, startAgentRig } from '../support/agents/rig.mjs';
import { fingerprint, git, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const agents = { pi, 'claude-code': claudeCode, codex, opencode: opencode.setUp };
const SHELLS = {
  pi: (command) => call('bash', { command }),
  'claude-code': (command) => call('Bash', { command }),
  codex: (cmd) => call('exec_command', { cmd, login: false }),
  opencode: (command) => call('bash', { command, description: 'Works' }),
};

function start(script, settings) {
  const root = initRepository(scratchFolder({ 'a.txt': 'a\n' }));
  const all = { permissions: 'auto', worktreeFolder: scratchFolder(), ...settings };
  return startAgentRig({ root, agents, script, sleep: skipShortWaits, settings: all });
}

const briefsIn = (mail) => mail.map(({ content }) => /^(task-\d+).*\(revision (\d+)\)/.exec(content)).filter(Boolean);

test('each works in a prepared worktree with its own port, and repairs the task that comes back', async () => {
  function script({ member, mail, allMail, results }) {
    const briefs = briefsIn(allMail);
    const [, task_id, revision] = briefs.at(-1);
    if (briefsIn(mail).length > 0)
      return SHELLS[member](briefs.length === 1 ? `echo $(cat ready) $MUSTER_PORT > ${member}; touch bad` : 'rm bad');
    if (results.some(({ name }) => name.endsWith('team_task_update'))) return 'Handed in.';
    return call('team_task_update', { task_id, expected_revision: Number(revision), action: 'complete' });
  }
  const rig = await start(script, {
    projectCommands: { setup: 'echo ready > ready', check: 'test ! -e bad', copyFiles: [] },
  });
  const before = fingerprint(rig.root);
  const hosts = Object.keys(agents);
  await rig.ok('team_create', { team_name: 'crew', members: hosts.map((host) => ({ name: host, host })) });
  for (const owner of hosts) await rig.ok('team_task_create', { subject: 'work', owner });
  const { state } = rig.team;
  // The others ask nothing of a folder without settings.
  await expect.poll(() => rig.view('claude-code').activity).toContain('trust');
  const chooseYes = async () => {
    const screen = await rig.tmux.screen('crew: claude-code');
    if (screen.includes('❯ No')) await rig.tmux.type('crew: claude-code', ['Down']);
    return screen;
  };
  await expect.poll(chooseYes, { interval: 1000 }).toContain('❯ Yes, I trust this folder');
  await rig.tmux.type('crew: claude-code', ['Enter']);
  await expect.poll(() => rig.view('codex').activity).toContain('trust the folder');
  await expect.poll(() => rig.tmux.screen('crew: codex')).toContain('Trust and continue');
  await rig.tmux.type('crew: codex', ['Enter']);

  const standing = () => [...state.tasks.values()].map(({ owner, verdict }) => `${owner} ${verdict?.outcome}`);
  await expect.poll(standing, { timeout: 150_000 }).toEqual(hosts.map((host) => `${host} passed`));
  for (const host of hosts) {
    expect(git(rig.root, 'show', `${state.result.tip}:${host}`)).toBe(`ready ${state.worktrees.get(host).port}`);
    expect(briefsIn(rig.model.requests.findLast(({ member }) => member === host).allMail)).toHaveLength(2);
  }
  expect(state.result.files).toBe(hosts.length);
  expect(fingerprint(rig.root)).toEqual(before);
});

test("a reviewer that began in the user's folder moves on to the team's result", async () => {
  const look = ({ mail }) => (mail.length > 0 ? call('read', { path: 'a.txt' }) : 'Seen.');
  const write = ({ mail }) => (mail.length > 0 ? SHELLS.pi('echo changed > a.txt') : 'Written.');
  const rig = await start((seen) => (seen.member === 'reviewer' ? look(seen) : write(seen)));
  const sees = (text) =>
    expect
      .poll(() => rig.model.requests.findLast(({ member }) => member === 'reviewer')?.results[0]?.output)
      .toContain(text);
  await rig.ok('team_create', { team_name: 'crew' });
  await rig.ok('spawn_teammate', { name: 'reviewer', host: 'pi', read_only: true, prompt: 'Look.' });
  await sees('a\n');
  expect(rig.team.state.worktrees.size).toBe(0);

  await rig.ok('spawn_teammate', { name: 'writer', host: 'pi', prompt: 'Write.' });
  await expect.poll(() => rig.team.state.result?.files).toBe(1);
  await rig.ok('send_message', { recipient: 'reviewer', content: 'Look again.' });
  await sees('changed');
  expect(rig.read('a.txt')).toBe('a\n');
});
