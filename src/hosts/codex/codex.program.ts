// The program of a Codex pane. It runs the app-server, which holds the conversation, and the terminal interface as
// one of its clients. Both live as long as the pane, so a reload of the window touches neither.
import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { messageOf } from '../../team/model/refusal';
import { parseJson } from '../agent/parse-json';
import { processTree, signalAll } from '../panes/process-tree';
import { GATEWAY_TOKEN, GoAhead, Launch, type Outcome, SERVER_TOKEN, TURN_HOOK } from './launch';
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
    server.stderr?.setEncoding('utf8').on('data', (text: string) => {
      const all = stripVTControlCharacters(serverOutput + text);
      serverOutput = all.slice(-KEPT_OUTPUT);
      const [, address] = /listening on: (ws:\/\/127\.0\.0\.1:\d+)\s/.exec(all) ?? [];
      if (address !== undefined) resolve({ address });
    });
    server.on('close', () => resolve({ problem: serverOutput.trim() }));
  });
}

const headers = { authorization: `Bearer ${process.env[GATEWAY_TOKEN] ?? ''}`, 'content-type': 'application/json' };

/** With no window there, the turn goes ahead at once. Not `fetch`, which gives up before a long setup ends. */
const awaitTurn = (hook: string, threadId: string): Promise<void> =>
  new Promise((resolve) => {
    request(new URL(TURN_HOOK, hook), { method: 'POST', headers, agent: false }, (response) => response.resume())
      .on('error', () => undefined)
      .on('close', resolve)
      .end(JSON.stringify({ threadId }));
  });

/** Gives the arguments for the terminal interface. It keeps asking, as it must while the window reloads. */
async function tell(hook: string, outcome: Outcome): Promise<string[]> {
  for (;;) {
    const answer = await fetch(hook, { method: 'POST', headers, body: JSON.stringify(outcome) })
      .then((response) => response.text())
      .catch(() => '');
    const terminalArgs = parseJson(GoAhead, answer)?.terminalArgs;
    if (terminalArgs) return terminalArgs;
    await delay(RETRY_MS);
  }
}

async function run({ command, serverArgs, hook }: Launch): Promise<Ending> {
  const server = spawn(command, serverArgs, {
    env: environmentWithout(SERVER_TOKEN),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const serverEnded = endingOf(server);
  const outcome = await outcomeOf(server);
  const relay = 'address' in outcome && (await startRelay(outcome.address, (threadId) => awaitTurn(hook, threadId)));
  const told = tell(hook, relay ? { ...outcome, relay } : outcome);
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
  // Only the user ends a member cleanly, and does so in the interface.
  const ending = await Promise.race([terminalEnded, serverEnded.then((how) => how || 1)]);
  return dismissal ?? ending;
}

/** Ends what is left, and then this program in the way that Codex ended, which is what the member's status shows. */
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
