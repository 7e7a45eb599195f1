// The program that every pane runs. It runs the agent in the pane's terminal, and survives a reload of the window. It
// tells the connected window how the agent ended, because terminals do not report that reliably.
import { once } from 'node:events';
import { closeSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { messageOf } from '../../team/model/refusal';
import { withDirectLoopback } from '../agent/no-proxy';
import { parseJson } from '../agent/parse-json';
import { releaseAddress } from './socket-addresses';
import { processTree, signalAll } from './process-tree';
import type { PaneEnding } from './pane';
import { Launch, launchFile, Order, PANE_VARIABLES, receive, type Report, send } from './protocol';

/** How long the agent gets to save its session. */
const GRACE_MS = 2000;
/** How long the output of an agent that failed stays on the screen. */
const LINGER_SECONDS = 8;

const hadTerminal = isatty(0);
const windows = new Set<Socket>();
const report: Report = {
  whereabouts: {
    launcherPid: process.pid,
    terminalPid: process.pid,
    env: Object.fromEntries(PANE_VARIABLES.map((name) => [name, process.env[name] ?? ''])),
  },
};

let dismiss: (ending: PaneEnding) => void;
const dismissed = new Promise<PaneEnding>((resolve) => (dismiss = resolve));

function takeLaunch(file: string): Launch | undefined {
  try {
    const launch = parseJson(Launch, readFileSync(file, 'utf8'));
    rmSync(file);
    return launch;
  } catch {
    return undefined;
  }
}

function serve(window: Socket): void {
  windows.add(window.on('close', () => windows.delete(window)));
  receive(window, Order, () => dismiss({ kind: 'closed' }));
  send(window, report);
}

function runAgent({ command, args, env, cwd }: Launch): Promise<PaneEnding> {
  return new Promise((resolve) => {
    const unstarted = (error: unknown): void => resolve({ kind: 'unstarted', error: messageOf(error) });
    try {
      process.chdir(cwd);
      const all = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, PWD: cwd, ...env };
      const agent = spawn(command, args, { env: withDirectLoopback(all), stdio: 'inherit' });
      report.agentPid = agent.pid;
      agent.on('error', unstarted).on('exit', (code, signal) => {
        report.agentPid = undefined;
        // An agent may notice that its terminal has gone before the hangup arrives here.
        if (hadTerminal && !isatty(0)) resolve({ kind: 'closed' });
        else resolve(signal ? { kind: 'killed', signal } : { kind: 'exited', code: code ?? 0 });
      });
    } catch (error) {
      unstarted(error);
    }
  });
}

function lastWords(ending: PaneEnding): string | undefined {
  if (ending.kind === 'unstarted') return `The agent could not be started: ${ending.error}.`;
  return ending.kind === 'exited' && ending.code !== 0 ? `The agent exited with code ${ending.code}.` : undefined;
}

async function main(launch: Launch): Promise<void> {
  process.on('SIGHUP', () => dismiss({ kind: 'closed' }));
  process.on('SIGTERM', () => dismiss({ kind: 'killed', signal: 'SIGTERM' }));
  // The terminal sends these to the agent too, and they are the agent's to act on.
  for (const key of ['SIGINT', 'SIGQUIT']) process.on(key, () => undefined);

  await once(createServer(serve).listen(launch.address), 'listening');
  // If the window that opened the pane has gone, nobody knows about this agent, so it must not start.
  const opener = connect(launch.opener);
  await once(opener, 'connect');
  const finished = runAgent(launch);
  serve(opener);

  const ending = await Promise.race([finished, dismissed]);
  report.ending = ending;
  for (const window of windows) send(window, report);

  const running = processTree(process.pid, report.agentPid);
  signalAll(running, 'SIGTERM');
  await Promise.race([finished, delay(GRACE_MS)]);
  signalAll([...running, ...processTree(process.pid, report.agentPid)], 'SIGKILL');
  await Promise.race([finished, delay(GRACE_MS)]);
  if (launch.temporary) await rm(launch.temporary, { recursive: true, force: true }).catch(() => undefined);

  const words = lastWords(ending);
  if (words === undefined) return;
  writeSync(1, `\r\n${words} This terminal closes in ${LINGER_SECONDS} seconds.\r\n`);
  await Promise.race([dismissed, delay(LINGER_SECONDS * 1000)]);
}

const [folder = '', id = ''] = process.argv.slice(2);
const launch = takeLaunch(launchFile(folder, id));
if (launch) {
  void main(launch)
    .catch((error: unknown) => console.error(messageOf(error)))
    .finally(() => {
      releaseAddress(launch.address);
      // Node restores the terminal's modes as it exits, and some versions abort if the terminal has gone.
      for (const descriptor of [0, 1, 2]) closeSync(descriptor);
      // With any other code, some terminals stay open or raise an alert.
      process.exit(0);
    });
}
