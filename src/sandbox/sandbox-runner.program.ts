// Runs inside a sandbox for as long as that lasts, and starts its commands. It ends when its input does.
import { setImmediate } from 'node:timers/promises';
import { bash, type SystemShell } from '../platform/shells';
import { system } from '../platform/traits';
import { spawnCommand, type CommandProcess } from '../workspace/command';
import { messagesFrom, send, toRunner, type FromRunner, type ToRunner } from './messages';
import { COMMAND_MARK, listeningPorts, strayKiller } from './process-table';
import { Tunnels } from './tunnels';

const LOOK_EVERY_MS = 300;

// A member's `pkill node` is not meant for this process.
process.title = 'muster-sandbox';

const { SANDBOX_OUTER_PROCESSES: outerProcesses, HTTP_PROXY: proxy = '' } = process.env;
/** What the library has set: the temporary folder, and the variables that lead to its proxy. */
const librarys = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /proxy|^(GIT_|JAVA_TOOL_OPTIONS$|TMPDIR$)/i.test(name)),
);
/** Only on Linux does a sandbox have a loopback and a table of processes of its own. */
const hasNamespaces = system.sandbox === 'bubblewrap';
const killStrays = hasNamespaces ? strayKiller(outerProcesses) : () => undefined;
/** On Linux, `killStrays` does the work of the usual shell's watcher. */
const shell: SystemShell = hasNamespaces
  ? { ...bash, args: (command) => ['--norc', '-c', 'exec bash --norc -c -- "$1" 3<&- 2>&1', 'bash', command] }
  : bash;

const tell = (message: FromRunner): void => send(process.stdout, message);
const tunnels = new Tunnels(
  -1,
  (message) => tell({ type: 'tunnel', message }),
  () => true,
);
const commands = new Map<number, CommandProcess>();
/** The ids of the commands whose shell is still running. */
const alive = new Set<number>();

function variablesOf(id: number, env: Record<string, string>): NodeJS.ProcessEnv {
  const own = 'localhost,127.0.0.1,::1,0.0.0.0';
  // Git, Cargo and Yarn would prefer a proxy from the user's settings, or do not read the usual proxy variables.
  const forGit = [env.GIT_CONFIG_PARAMETERS, librarys.GIT_CONFIG_PARAMETERS, `'http.proxy=${proxy}'`];
  return {
    ...env,
    ...librarys,
    ...{ NO_PROXY: own, no_proxy: own, CARGO_HTTP_PROXY: proxy, YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy },
    GIT_CONFIG_PARAMETERS: forGit.filter(Boolean).join(' '),
    [COMMAND_MARK]: String(id),
  };
}

async function start({
  id,
  command,
  cwd,
  env,
  input,
  usersPorts,
}: Extract<ToRunner, { type: 'start' }>): Promise<void> {
  if (hasNamespaces) tunnels.listenOn(usersPorts);
  await setImmediate();
  const running = spawnCommand(shell, command, {
    cwd,
    env: variablesOf(id, env),
    input,
    onOutput: (text) => tell({ type: 'output', id, text }),
    onExit(session) {
      alive.delete(id);
      killStrays(alive.size > 0 ? { id, session } : undefined);
    },
  });
  commands.set(id, running);
  alive.add(id);
  void running.ended
    .then(
      (ending) => tell({ type: 'ended', id, ...ending }),
      (error: unknown) => tell({ type: 'failed', id, problem: error instanceof Error ? error.message : String(error) }),
    )
    .finally(() => {
      commands.delete(id);
      alive.delete(id);
    });
}

let told = '';
function tellPorts(): void {
  const ports = commands.size > 0 ? listeningPorts().filter((port) => !tunnels.ports.includes(port)) : [];
  if (ports.length > 0 || told) tell({ type: 'listening', ports });
  told = ports.join();
}

async function serve(): Promise<void> {
  if (hasNamespaces) setInterval(tellPorts, LOOK_EVERY_MS);
  tell({ type: 'ready' });
  for await (const message of messagesFrom(process.stdin, toRunner)) {
    if (message.type === 'start') await start(message);
    else if (message.type === 'stop') commands.get(message.id)?.stop();
    else tunnels.receive(message.message);
  }
}

void serve()
  .catch(console.error)
  .finally(() => process.exit());
