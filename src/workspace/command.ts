import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { sleepAwake } from './sleep-awake';
import type { Shell } from './shell';
import { WorkspaceError } from './workspace';

const HEAD_CHARS = 10_000;
const TAIL_CHARS = 20_000;
/** How long a command gets to end by itself, and its output to drain. */
const GRACE_MS = 2000;
/** Windows takes 32,767 characters for a whole command line, and Linux 128 KiB for one argument. */
export const MAX_COMMAND_CHARS = 30_000;

export interface Outcome {
  succeeded: boolean;
  /** Absent if a signal ended the command. */
  exitCode?: number;
  timedOut: boolean;
  /** The output, followed by a line that says how the command ended. */
  report: string;
}

export interface CommandOptions {
  cwd: string;
  /** Added to the editor's own variables. */
  env?: Record<string, string>;
  input?: string;
  timeoutMs?: number;
  /** Receives all of the output as it arrives. The report keeps only its start and its end. */
  onOutput?: (text: string) => void;
  signal: AbortSignal;
}

export interface RunningCommand {
  /** What it has printed so far. */
  output(): string;
  /** Rejects only if the shell could not be started. */
  done: Promise<Outcome>;
}

/** Keeps the start and the end of any amount of text. */
class Excerpt {
  private head = '';
  private tail = '';
  private dropped = 0;

  add(text: string): void {
    const room = HEAD_CHARS - this.head.length;
    const tail = this.tail + text.slice(room);
    this.head += text.slice(0, room);
    this.tail = tail.slice(-TAIL_CHARS);
    this.dropped += tail.length - this.tail.length;
  }

  toString(): string {
    const gap = this.dropped > 0 ? `\n[${this.dropped} characters were cut here.]\n` : '';
    return stripVTControlCharacters(this.head + gap + this.tail).toWellFormed();
  }
}

/**
 * This variable is set for every program that runs for a team. While it is set, the `muster` command changes nothing,
 * so a member cannot act as the user.
 */
export const INSIDE_TEAM = 'MUSTER_INSIDE_TEAM';

/** The editor's own variables would turn `code` and other Electron programs into plain Node. */
export function commandEnvironment(withheld: string[] = []): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VSCODE_|ELECTRON_)/.test(name) && !withheld.some((key) => key.toUpperCase() === name.toUpperCase()),
  );
  return {
    ...Object.fromEntries(inherited),
    NO_COLOR: '1',
    GIT_PAGER: 'cat',
    GIT_TERMINAL_PROMPT: '0',
    [INSIDE_TEAM]: '1',
  };
}

/** Throws if the command is too long for a shell, or contains a null character. */
export function checkCommand(command: string): void {
  if (command.length > MAX_COMMAND_CHARS) {
    throw new WorkspaceError(
      'LIMIT',
      `The command is over ${MAX_COMMAND_CHARS} characters. Write it to a file and run that.`,
    );
  }
  if (command.includes('\0')) {
    throw new WorkspaceError('INVALID_ARGUMENT', 'The command holds a null character. Write it as an escape.');
  }
}

/** How a command's shell has ended: with an exit code, or by a signal. */
export interface Ending {
  code: number | null;
  killedBy: string | null;
}

export interface CommandProcess {
  /** Stops the command, and returns whether it was still running. */
  stop(): boolean;
  /** Settles once all of its output has been passed on. */
  ended: Promise<Ending>;
}

interface Launch {
  cwd: string;
  /** All of its variables. */
  env: NodeJS.ProcessEnv;
  input?: string;
  onOutput: (text: string) => void;
  /** Called when the command's shell has ended. The processes that it started may still be running. */
  onExit?: (pid: number | undefined) => void;
}

export function spawnCommand(shell: Shell, command: string, launch: Launch): CommandProcess {
  const { cwd, env, input, onOutput, onExit } = launch;
  const request = shell.request?.(command, input ?? '');
  const child = spawn(shell.program, shell.args(command), {
    cwd,
    env,
    detached: shell.detached,
    stdio: [(request ?? input) === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const [stdin, stdout, stderr, lifeline] = child.stdio;
  // A command need not read its input.
  stdin?.on('error', () => undefined);
  if (request === undefined) stdin?.end(input);
  else stdin?.write(request);
  for (const stream of [stdout, stderr]) stream?.setEncoding('utf8').on('data', onOutput);

  const timers: NodeJS.Timeout[] = [];
  child.on('exit', () => {
    // Closing these tells the shell's watcher to end what the command has left running.
    for (const pipe of [stdin, lifeline]) pipe?.destroy();
    onExit?.(child.pid);
    // A daemon that left the group may hold the pipes open for ever.
    timers.push(setTimeout(() => [stdout, stderr].forEach((stream) => stream?.destroy()), GRACE_MS));
  });
  const ended = new Promise<Ending>((resolve, reject) => {
    child.on('error', ({ message }) => {
      const advice = `Check that ${cwd} still exists, or ask the user to install ${shell.name}.`;
      reject(new WorkspaceError('NOT_FOUND', `${shell.name} could not be started (${message}). ${advice}`));
    });
    child.on('close', (code, killedBy) => resolve({ code, killedBy }));
  });
  return {
    stop() {
      const { pid } = child;
      if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return false;
      if (request !== undefined) stdin?.destroy();
      shell.kill(pid, 'SIGTERM');
      timers.push(setTimeout(() => shell.kill(pid, 'SIGKILL'), GRACE_MS));
      return true;
    },
    ended: ended.finally(() => timers.forEach(clearTimeout)),
  };
}

/**
 * Adds a time limit, cancellation and a report to a process, inside or outside the sandbox. `sleep` measures the time.
 */
export function superviseCommand(
  start: (onOutput: (text: string) => void) => CommandProcess,
  { timeoutMs, onOutput, signal }: CommandOptions,
  sleep = sleepAwake,
): RunningCommand {
  const output = new Excerpt();
  const running = start((text) => {
    output.add(text);
    onOutput?.(text);
  });

  let stoppedBecause: string | undefined;
  function stop(why: string): void {
    if (running.stop()) stoppedBecause ??= why;
  }
  const cancel = (): void => stop('stopped before it finished');
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();
  const timeout = `timed out after ${timeoutMs ?? 0} ms`;
  const over = new AbortController();
  if (timeoutMs !== undefined) {
    sleep(timeoutMs, over.signal).then(
      () => stop(timeout),
      () => undefined,
    );
  }

  const done = running.ended.then(({ code, killedBy }) => {
    const ending = stoppedBecause ?? (code === null ? `killed by ${killedBy ?? 'a signal'}` : `exit code ${code}`);
    return {
      succeeded: code === 0 && !stoppedBecause,
      exitCode: code ?? undefined,
      timedOut: stoppedBecause === timeout,
      report: `${output.toString().trimEnd()}\n[${ending}]`.trimStart(),
    };
  });
  return {
    output: () => output.toString(),
    done: done.finally(() => {
      over.abort();
      signal.removeEventListener('abort', cancel);
    }),
  };
}

export function startCommand(shell: Shell, command: string, options: CommandOptions): RunningCommand {
  const { cwd, input, signal } = options;
  signal.throwIfAborted();
  const env = { ...commandEnvironment(shell.withheld?.()), ...options.env };
  return superviseCommand((onOutput) => spawnCommand(shell, command, { cwd, env, input, onOutput }), options);
}
