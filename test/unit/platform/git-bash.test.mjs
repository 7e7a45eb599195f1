// The script for Git Bash, run by this machine's bash behind stand-ins for what differs on Windows.
import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { gitBash } from '../../../src/platform/shells';
import { startCommand } from '../../../src/workspace/command';
import { scratchFolder } from '../../support/rig.mjs';
import { eventually, survivors } from '../workspace/worker.mjs';

/** A process has another id in Windows than in Git Bash. */
const ID_OFFSET = 10_000_000;

const STAND_INS = {
  // It halves doubled backslashes, cuts each argument short, and passes on only the three standard descriptors.
  'bash.exe': String.raw`
    given=()
    for one; do one=${'$'}{one//'\\'/'\'}; given+=("${'$'}{one:0:8186}"); done
    PATH=$(dirname "$0"):$PATH exec bash "${'$'}{given[@]}" 3<&-`,
  ps: String.raw`
    echo '      PID    PPID    PGID     WINPID   TTY         UID    STIME COMMAND'
    ${which.sync('ps')} -A -o pid=,ppid=,pgid= |
      awk '{ printf "%s %7d %7d %7d %10d  ?  1 00:00:00 /x\n", NR % 2 ? "I" : " ", $1, $2, $3, $1 + ${ID_OFFSET} }'`,
  // Without the variable, Git Bash would have turned the options into paths.
  taskkill: `[ "$MSYS_NO_PATHCONV $1 $3 $4" = '1 /pid /t /f' ] && [ "$2" -gt ${ID_OFFSET} ] && kill -KILL $(($2 - ${ID_OFFSET}))`,
};

function standIn() {
  const scripts = Object.entries(STAND_INS).map(([name, text]) => [name, `#!${which.sync('bash')}\n${text}\n`]);
  const programs = scratchFolder(Object.fromEntries(scripts));
  for (const [name] of scripts) chmodSync(join(programs, name), 0o755);
  return { shell: gitBash(join(programs, 'bash.exe')), cwd: scratchFolder() };
}

const run = async (command, options, { shell, cwd } = standIn()) =>
  (await startCommand(shell, command, { cwd, signal: new AbortController().signal, ...options }).done).report;

/** Leaves a child, an orphan, and a process in a group of its own whose parent waits. Lists them in `pids`. */
const FAMILY = [
  'sleep 300 & echo $! > list',
  '(sleep 300 & echo $! >> list)',
  '(set -m; sleep 300 & echo $! >> list; mv list pids; wait) &',
  'until [ -e pids ]; do sleep 0.01; done',
].join('\n');

async function familyIn(cwd) {
  await eventually(() => existsSync(join(cwd, 'pids'))).toBe(true);
  const pids = readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n');
  expect(pids).toHaveLength(3);
  return pids;
}

test('a long command with backslashes runs as it was written, which it would not as an argument', async () => {
  const text = `a\\\\b "é" $HOME ${'x'.repeat(20_000)} end`;
  const command = `printf %s '${text}' | wc -c | tr -d ' '; printf %s '${text.slice(0, 4)}'`;
  expect(await run(command)).toBe(`${Buffer.byteLength(text)}\na\\\\b\n[exit code 0]`);

  const { shell, cwd } = standIn();
  const byArgument = { shell: { ...shell, request: undefined, args: (line) => ['-c', line] }, cwd };
  expect(await run(command, {}, byArgument)).toContain('unexpected EOF');
  expect(await run(`printf %s 'a\\\\b'`, {}, byArgument)).toBe('a\\b\n[exit code 0]');
});

test('a command gives its output in order and its exit code, and gets its input or none', async () => {
  expect(await run('echo 1; echo 2 >&2; cat; [ -p /dev/stdin ] || echo 3; exit 7')).toBe('1\n2\n3\n[exit code 7]');
  expect(await run('cat; exit 2', { input: ' a\\b\n\nc' })).toBe('a\\b\n\nc\n[exit code 2]');
  expect(await run('true', { input: 'x'.repeat(100_000) })).toBe('[exit code 0]');
});

test('what a command leaves running ends with it', async () => {
  const place = standIn();
  expect(await run(FAMILY, {}, place)).toBe('[exit code 0]');
  const pids = await familyIn(place.cwd);
  await eventually(() => survivors(pids)).toEqual([]);
});

test('stopping a command ends all that it started', async () => {
  const [place, stop] = [standIn(), new AbortController()];
  const report = run(`${FAMILY}; wait`, { signal: stop.signal }, place);
  const pids = await familyIn(place.cwd);
  expect(survivors(pids)).toEqual(pids);
  stop.abort();
  expect(await report).toMatch(/\[stopped before it finished]$/);
  await eventually(() => survivors(pids)).toEqual([]);
});

test('when Muster dies and Windows ends the shell with it, all that the command started ends too', async () => {
  const { shell, cwd } = standIn();
  const child = spawn(shell.program, shell.args(), { cwd, stdio: ['pipe', 'ignore', 'ignore'] });
  child.stdin.write(shell.request(`${FAMILY}; wait`, ''));
  const pids = await familyIn(cwd);
  // Node closes the input of a child that has ended.
  child.kill('SIGKILL');
  await eventually(() => survivors(pids)).toEqual([]);
});
