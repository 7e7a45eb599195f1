// An agent's process. Neither it nor what it started outlives the extension host.
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type { Program } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { endWindowsProcess } from '../../platform/programs';
import { system } from '../../platform/traits';
import { commandEnvironment } from '../../workspace/command';
import { locateProgram } from '../agent/cli';
import { withDirectLoopback } from '../agent/no-proxy';

const LAST_WORDS_CHARS = 600;
/** How long the output of a process that has ended gets to drain. Its children may hold the pipes open. */
const DRAIN_MS = 500;

/**
 * Descriptor 3 is a pipe from the extension host. When it closes for any reason, a watcher ends the agent. The watcher
 * ends the agent's descendants as well as its process group, because agents run their commands in separate sessions. It
 * is started as an orphan, so that it is not one of those descendants.
 */
const WATCHED = `
family() { echo "$1"; for child in $(pgrep -P "$1"); do family "$child"; done; }
( { trap "" TERM; read -r _ <&3; all=$(family $$); kill -TERM $all 0; sleep 1; kill -KILL $all; kill -KILL 0; } >/dev/null 2>&1 & )
exec "$@" 3<&-`;

export interface AgentProcess {
  input: PassThrough;
  output: PassThrough;
  /** Says how the process ended, in words that complete a sentence about it. */
  ended: Promise<string>;
  stop(): void;
}

export function startProcess(program: Program, cwd: string): AgentProcess {
  const path = locateProgram(program);
  if (path === undefined)
    throw new ExpectedError(
      `The program "${program.command}" was not found. "Muster: Check Setup" says how to install it.`,
    );
  const env = withDirectLoopback({ ...commandEnvironment(), ...system.searchOnlyPath, PWD: cwd, ...program.env });
  const options = { cwd, env, windowsHide: true };
  const child = system.hasPosixTools
    ? spawn('/bin/sh', ['-c', WATCHED, 'sh', path, ...program.args], {
        ...options,
        detached: true,
        stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      })
    : spawn(path, program.args, options);
  const [stdin, stdout, stderr, lifeline] = child.stdio;

  // Closing the connection destroys these two streams. The agent's own pipes stay open, so that it does not exit before
  // its children have been found.
  const [input, output] = [new PassThrough(), new PassThrough()];
  // A write to a process that has ended fails, and `ended` says why.
  if (stdin) input.pipe(stdin).on('error', () => undefined);
  stdout?.pipe(output);
  let lastWords = '';
  stderr?.setEncoding('utf8').on('data', (text: string) => (lastWords = (lastWords + text).slice(-LAST_WORDS_CHARS)));

  const ended = new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not be started in ${cwd} (${message}).`));
    child.on('exit', () => {
      lifeline?.destroy();
      setTimeout(() => [stdout, stderr].forEach((stream) => stream?.destroy()), DRAIN_MS).unref();
    });
    child.on('close', (code, signal) => {
      const said = stripVTControlCharacters(lastWords).trim();
      const why = said ? `It said: ${said}` : 'Run it in a terminal to see why.';
      resolve(code === null ? `was killed by ${signal ?? 'a signal'}.` : `exited with code ${code}. ${why}`);
    });
  });

  function stop(): void {
    lifeline?.destroy();
    if (!system.hasPosixTools && child.pid !== undefined && child.exitCode === null) endWindowsProcess(child.pid);
  }
  return { input, output, ended, stop };
}
