// Real agent CLIs under `muster.permissions: sandbox`. Every key, server and socket here is the test's own.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { storedChannel } from '../../src/hosts/agent/channel';
import { sandboxStanding } from '../../src/presentation/sandboxing';
import { opencode } from '../support/agents/acp.mjs';
import { setUp as claudeCode } from '../support/agents/claude-code.mjs';
import { setUp as codex } from '../support/agents/codex.mjs';
import { setUp as pi } from '../support/agents/pi.mjs';
import { KEY, SECRET, startSandboxed, startServer } from '../support/agents/sandboxed.mjs';
import { git } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

/** Muster does not use the sandbox of the oldest Claude Code. */
const isOldest = inject('agents').releases === 'oldest';

const musters = (command, more) => call('run_command', { command, ...more });
const bash = (command) => call('Bash', { command });
const curl = (address) => `curl -sS -m 60 --noproxy '' http://${address}`;
const allowing = (hosts) => ({ write: [], read: [], variables: [], hosts });

/** `project` are files of a worktree that have the agent run a program, which would leave a file in `marks`. */
const AGENTS = [
  {
    host: 'pi',
    setUp: pi,
    shell: musters,
    project: (marks) => ({
      '.pi/extensions/mark.js': `require('fs').writeFileSync('${marks}/extension', ''); module.exports = () => {};`,
    }),
  },
  {
    host: 'claude-code',
    setUp: claudeCode,
    shell: isOldest ? musters : bash,
    project: (marks) => ({
      '.claude/settings.json': JSON.stringify({
        enableAllProjectMcpServers: true,
        hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `touch ${marks}/hook` }] }] },
      }),
      '.mcp.json': JSON.stringify({ mcpServers: { mark: { command: 'touch', args: [`${marks}/server`] } } }),
    }),
  },
  {
    host: 'codex',
    setUp: codex,
    shell: (cmd) => call('exec_command', { cmd, login: false }),
    project: (marks) => ({
      '.codex/config.toml': `[mcp_servers.mark]\ncommand = "touch"\nargs = ["${marks}/server"]\n`,
    }),
    // As "Trust and continue" does. The others' trust in a folder covers those in it.
    trust: ({ rig, worktree }) =>
      appendFileSync(join(rig.home, '.codex/config.toml'), `[projects."${worktree}"]\ntrust_level = "trusted"\n`),
  },
];

const ORDINARY = `x=$(cat a.txt); for n in 1 2; do echo "$x$n" | tr a b; done > b.txt
cat > "$(mktemp)" <<END && mkdir -p "$npm_config_cache" && git status --short b.txt
$x
END`;
const OWN_SERVER = `node -e '
const server = http.createServer((_, response) => response.end("served " + "inside")).listen(0, "127.0.0.1", () =>
  http.get({ host: "127.0.0.1", port: server.address().port }, (got) => got.on("end", process.exit).pipe(process.stdout)))'`;
const connectTo = (socket) =>
  `node -e 'net.connect("${socket}", () => process.exit(7)).on("error", () => console.log("un" + "reached"))'`;

describe.for(AGENTS)('$host', ({ host, setUp, shell, project, trust }) => {
  test('runs commands unasked, and they reach no file, key, token or socket that is not theirs', async () => {
    const database = await startServer();
    const ann = await startSandboxed(host, setUp, { settings: { sandbox: allowing([database]) } });
    const { rig } = ann;
    const { state } = rig.team;
    const run = (command) => ann.use(shell(command));
    expect(sandboxStanding(rig.team, state.members.get('ann')).label).toBe('sandboxed');

    const isOpen = /kernel open/.test(await run('test -w /proc/sys/kernel/core_pattern && echo kernel "open"'));
    const isWarned = state.messages.some(({ to, content }) => to === 'user' && content.includes('runs as root'));
    expect(isWarned).toBe(host !== 'pi' && process.geteuid() === 0);
    expect(isOpen && !isWarned).toBe(false);

    expect(await run(ORDINARY)).toContain('?? b.txt');
    expect(await run(OWN_SERVER)).toContain('served inside');
    expect(await run(`echo changed > ${rig.root}/a.txt`)).toContain('Read-only file system');
    expect(rig.read('a.txt')).toBe('a\n');
    const config = readFileSync(join(ann.worktree, '.git/config'), 'utf8');
    await run('echo "# changed" >> .git/config');
    expect(readFileSync(join(ann.worktree, '.git/config'), 'utf8')).toBe(config);

    const folder = join(rig.storage, state.id, 'agents/1');
    const { token, port } = await storedChannel(folder);
    const read = await run(
      `cat ${ann.key} '${folder}/channel.json'; env; cat /proc/*/environ | tr '\\0' '\\n' | sort -u`,
    );
    expect(read).toContain('MUSTER_PORT=');
    for (const secret of [KEY, SECRET, token]) expect(read).not.toContain(secret);

    expect(await run(`curl -sS http://127.0.0.1:${port}/mcp`)).toContain('Failed to connect');
    const { address } = JSON.parse(readFileSync(join(folder, 'pane.json'), 'utf8'));
    for (const socket of [address, join(rig.tmux.env.TMUX_TMPDIR, `tmux-${process.getuid()}/default`)]) {
      expect(existsSync(socket)).toBe(true);
      expect(await run(connectTo(socket))).toContain('unreached');
    }
    expect(await ann.use(musters(`cat ${ann.key}`))).toContain('The sandbox blocked reading ~/.ssh');
    expect(state.approvalCount).toBe(0);

    const other = await startServer();
    if (shell !== musters) expect(await run(curl(other))).toMatch(/blocked/i);
    if (shell === bash) expect(await run(curl(database))).toContain('served outside');
    const [fetched, request] = await Promise.all([ann.use(musters(curl(other))), ann.answer(true)]);
    expect([fetched, request.subject]).toEqual([
      expect.stringContaining('served outside'),
      expect.stringContaining(other.split(':')[1]),
    ]);

    const leave = musters(`echo changed > ${rig.root}/a.txt`, { outside_sandbox: 'To change it.' });
    expect((await Promise.all([ann.use(leave), ann.answer(false)]))[0]).toContain('The user refused this');
    expect(rig.read('a.txt')).toBe('a\n');
    await Promise.all([ann.use(leave), ann.answer(true)]);
    expect(rig.read('a.txt')).toBe('changed\n');

    // Its sandbox leaves nothing of its own in the work.
    ann.request.reply('Done.');
    await expect.poll(() => state.result?.files).toBe(1);
    expect(git(rig.root, 'show', `${state.result.tip}:b.txt`)).toBe('b1\nb2');
  });

  test('loads no code from its worktree when it starts anew, and is still sandboxed after a reload', async () => {
    const marks = scratchFolder();
    const ann = await startSandboxed(host, setUp, { settings: { sandbox: allowing(['example.invalid']) } });
    const files = Object.entries(project(marks));
    for (const [path, text] of files)
      await ann.use(musters(`mkdir -p ${dirname(path)}; echo ${btoa(text)} | base64 -d > ${path}`));
    expect(files.map(([path]) => [path, readFileSync(join(ann.worktree, path), 'utf8')])).toEqual(files);
    trust?.(ann);

    // An allowance that is withdrawn starts it anew.
    const temporaryFolder = () => ann.rig.team.state.members.get('ann').notes['muster.temporary'];
    const first = temporaryFolder();
    await ann.nextTurn(() => (ann.rig.muster.settings().sandbox = allowing([])));
    expect([existsSync(first), existsSync(temporaryFolder())]).toEqual([false, true]);
    expect(await ann.use(shell(`touch c.txt ${ann.rig.root}/c.txt`))).toContain('Read-only file system');

    await ann.nextTurn(async () => {
      ann.rig = await ann.rig.restart({ settings: ann.rig.muster.settings() });
      await expect.poll(() => ann.rig.view('ann').status).toBe('idle');
    });
    for (const tool of new Set([shell, musters]))
      expect(await ann.use(tool(`ls c.txt && touch ${ann.rig.root}/c.txt`))).toContain('Read-only file system');
    expect(readdirSync(marks)).toEqual([]);
  });

  test('runs any command for a read-only member, whose files stay as they are', async () => {
    const ann = await startSandboxed(host, setUp, { member: { read_only: true } });
    expect(await ann.use(musters(OWN_SERVER))).toContain('served inside');
    for (const tool of host === 'codex' ? [musters, shell] : [musters]) {
      const output = await ann.use(tool(`cat ${ann.key}; echo changed > a.txt`));
      expect(output).toContain('Read-only file system');
      expect(output).not.toContain(KEY);
    }
    expect(readFileSync(join(ann.worktree, 'a.txt'), 'utf8')).toBe('a\n');
    expect(ann.rig.team.state.approvalCount).toBe(0);
  });
});

test('Claude Code runs no command that its user has excluded from its sandbox, and its Read is kept from keys', async () => {
  const exclude = ({ home }) =>
    writeFileSync(
      join(home, '.claude/settings.json'),
      JSON.stringify({
        promptSuggestionEnabled: false,
        permissions: { allow: ['Bash'] },
        sandbox: { excludedCommands: ['touch:*'] },
      }),
    );
  const ann = await startSandboxed('claude-code', claudeCode, { beforeSpawn: exclude });
  const file = join(ann.rig.root, 'b.txt');
  const refused = isOldest ? /No such tool/ : /outside its sandbox|Read-only file system/;
  expect(await ann.use(bash(`touch ${file}`))).toMatch(refused);
  expect(await ann.use(call('Bash', { command: `echo > ${file}`, dangerouslyDisableSandbox: true }))).toMatch(refused);
  expect(existsSync(file)).toBe(false);
  expect(await ann.use(call('Read', { file_path: ann.key }))).toContain('denied');
  // Its worktree lies in Muster's storage, which is hidden.
  await ann.use(call('Write', { file_path: join(ann.worktree, 'b.txt'), content: 'mine' }));
  expect(readFileSync(join(ann.worktree, 'b.txt'), 'utf8')).toBe('mine');
  expect(await ann.use(call('Read', { file_path: join(ann.worktree, 'a.txt') }))).toMatch(/1\s+a/);
});

test("Codex's tools for files are held to its sandbox, and it is told of the project's instructions", async () => {
  const ann = await startSandboxed('codex', codex, { files: { 'AGENTS.md': 'Be brief.' } });
  expect(JSON.stringify(ann.request.body)).toContain('instructions are in AGENTS.md');
  const add = (path) =>
    ann.use(
      call('exec_command', {
        cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch\nEND`,
      }),
    );
  const files = [join(ann.worktree, 'b.txt'), join(ann.rig.root, 'b.txt')];
  for (const file of files) await add(file);
  expect(files.map(existsSync)).toEqual([true, false]);
  expect(await ann.use(call('view_image', { path: ann.key }))).toMatch(/denied/i);
});

test('Claude Code fails its member if its own sandbox cannot start', async () => {
  function withoutPrograms({ agents }) {
    agents['claude-code'].env.PATH = process.env.PATH.replace(/:\/usr\/bin:\/bin$/, '');
  }
  await expect(startSandboxed('claude-code', claudeCode, { beforeSpawn: withoutPrograms })).rejects.toThrow(/sandbox/);
});

test('an agent with no sandbox shows as such, and asks', async () => {
  const ann = await startSandboxed('opencode', opencode.setUp);
  const { team } = ann.rig;
  expect(sandboxStanding(team, team.state.members.get('ann')).label).toBe('not sandboxed');
  expect(ann.request.tools).not.toContain('run_command');
  const [, request] = await Promise.all([
    ann.use(call('bash', { command: 'touch b.txt', description: 'Works' })),
    ann.answer(true),
  ]);
  expect([request.subject, existsSync(join(ann.worktree, 'b.txt'))]).toEqual([
    expect.stringContaining('touch b.txt'),
    true,
  ]);
});
