// The program of a Codex pane. It runs the app-server, which holds the conversation, and the terminal interface as
// one of its clients. Both live as long as the pane, so a reload of the window touches neither.
import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { messageOf } from '../../team/model/refusal';
import { callHook } from '../agent/hook-call';
import { parseJson } from '../agent/parse-json';
import { processTree, signalAll } from '../panes/process-tree';
import { GATEWAY_TOKEN, GoAhead, Launch, type Outcome, SERVER_TOKEN, STARTED_HOOK, TURN_HOOK } from './launch';
import { startRelay } from './relay';

const KEPT_OUTPUT = 2000;
const RETRY_MS = 500;
const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP'] as const;

/** An exit code, or a signal. */
type Ending = number | NodeJS.Signals;

const children: ChildProcess[] = [];
let serverOutput = '';

const environmentWithout = (name: string): NodeJS.ProcessEnv => ({
  ...process.env,
  ELECTRON_RUN_AS_NODE: undefined,
  [name]: undefined,
});

function endingOf(child: ChildProcess): Promise<Ending> {
  children.push(child);
  return new Promise((resolve) => {
    child.on('exit', (code, signal) => resolve(signal ?? code ?? 0));
    child.on('error', (error) => {
      serverOutput += error.message;
      resolve(1);
    });
  });
}

/** The app-server picks a free port, and names it on standard error. */
function outcomeOf(server: ChildProcess): Promise<Outcome> {
  return new Promise((resolve) => {
    server.stderr?.setEncoding('utf8').on('data', (more: string) => {
      const all = stripVTControlCharacters(serverOutput + more);
      serverOutput = all.slice(-KEPT_OUTPUT);
      const [, address] = /listening on: (ws:\/\/127\.0\.0\.1:\d+)\s/.exec(all) ?? [];
      if (address !== undefined) resolve({ address });
    });
    server.on('close', () => resolve({ problem: serverOutput.trim() }));
  });
}

/** Returns the hook's answer, which is empty if no window is there. */
const ask = (url: string, hook: string, body: object): Promise<string> =>
  callHook({ url, token: process.env[GATEWAY_TOKEN] ?? '' }, hook, body)
    .then(text)
    .catch(() => '');

/**
 * Reports the outcome, and returns the arguments for the terminal interface. It retries until Muster answers, because
 * the window may be reloading.
 */
async function tell(gatewayUrl: string, outcome: Outcome): Promise<string[]> {
  for (;;) {
    const answer = await ask(gatewayUrl, STARTED_HOOK, outcome);
    const terminalArgs = parseJson(GoAhead, answer)?.terminalArgs;
    if (terminalArgs) return terminalArgs;
    await delay(RETRY_MS);
  }
}

async function run({ command, serverArgs, gatewayUrl }: Launch): Promise<Ending> {
  const server = spawn(command, serverArgs, {
    env: environmentWithout(SERVER_TOKEN),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const serverEnded = endingOf(server);
  const outcome = await outcomeOf(server);
  const awaitTurn = (threadId: string): Promise<string> => ask(gatewayUrl, TURN_HOOK, { threadId });
  const relay = 'address' in outcome && (await startRelay(outcome.address, awaitTurn));
  const told = tell(gatewayUrl, relay ? { ...outcome, relay } : outcome);
  // Having reported a problem, this waits for Muster to close the pane, so that the member fails with that problem.
  const terminalArgs = await ('problem' in outcome ? told : Promise.race([told, serverEnded]));
  if (!Array.isArray(terminalArgs)) return terminalArgs || 1;

  const terminal = spawn(command, terminalArgs, { env: environmentWithout(GATEWAY_TOKEN), stdio: 'inherit' });
  const terminalEnded = endingOf(terminal);
  let dismissal: Ending | undefined;
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => {
      dismissal = signal;
      terminal.kill(signal);
    });
  }
  // The terminal sends these to Codex too, and they are for Codex to act on.
  for (const key of ['SIGINT', 'SIGQUIT']) process.on(key, () => undefined);
  // Only the user can end a member cleanly, through the interface. So any exit of the app-server counts as a failure.
  const ending = await Promise.race([terminalEnded, serverEnded.then((how) => how || 1)]);
  return dismissal ?? ending;
}

/**
 * Kills the remaining children, and then exits in the same way as Codex did, because the member's status shows how this
 * program ended.
 */
function finish(ending: Ending): void {
  const running = children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
  // On SIGTERM the app-server would finish its turn first.
  for (const { pid } of running) signalAll(processTree(process.pid, pid), 'SIGKILL');
  if (typeof ending === 'number') process.exit(ending);
  process.exitCode = 1;
  process.removeAllListeners(ending).kill(process.pid, ending);
}

run(Launch.parse(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')))).then(finish, (error: unknown) => {
  console.error(messageOf(error));
  finish(1);
});
