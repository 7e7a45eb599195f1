// A sandbox that lasts across commands. Its processes start with its first command, and are restarted when its rules
// change.
import { superviseCommand, type CommandOptions, type CommandProcess, type Ending } from '../workspace/command';
import { blockedIn, describeBlocked } from './blocked';
import { cacheFolder, upkeepOf } from './caches';
import { filesFingerprint, rulesFingerprint } from './fingerprints';
import { HostQuestions } from './host-questions';
import { layoutOf } from './layout';
import type { Blocked, Policy, Sandbox, SandboxedCommand } from './port';
import { RunningSandbox } from './running-sandbox';
import type { SandboxSurroundings } from './surroundings';
import { variablesOf } from './variables';

const IDLE_MS = 10 * 60_000;
const PORTS_EACH = 10;
const MAX_NAMED_HOSTS = 20;

/** The sandboxes that this process has started, and the cache of each. */
const cachesInUse = new Map<RunningSandbox, string>();

interface Run {
  /** The hosts that were tried while it ran, and that are refused or still asked about. */
  unreached: Set<string>;
  /** Finds what else was blocked, from the command's output. It is absent until the command has started. */
  findBlocked?: (output: string) => Blocked[];
}

export class LastingSandbox implements Sandbox {
  private current?: { sandbox: RunningSandbox; rules: string; files: string };
  /** Starting and ending are queued on this promise, so that they never overlap. */
  private turn: Promise<unknown> = Promise.resolve();
  private readonly runs = new Set<Run>();
  private hosts: HostQuestions;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly around: SandboxSurroundings,
    private readonly policy: () => Policy,
  ) {
    this.hosts = new HostQuestions(policy);
  }

  start(command: string, options: CommandOptions): SandboxedCommand {
    const run: Run = { unreached: new Set() };
    clearTimeout(this.idle);
    this.runs.add(run);
    const running = superviseCommand((take) => this.launch(run, command, options, take), options, this.hosts.sleep);
    const done = running.done
      .finally(() => this.finish(run))
      .then((outcome) => {
        const hosts = [...run.unreached].map((target): Blocked => ({ kind: 'hosts', target }));
        const others = outcome.succeeded ? [] : (run.findBlocked?.(running.output()) ?? []);
        const blocked = [...hosts, ...others.filter(({ target }) => !run.unreached.has(target))];
        const report = blocked.length > 0 ? `${outcome.report}\n${describeBlocked(blocked)}` : outcome.report;
        return { ...outcome, report, blocked };
      });
    return { output: () => running.output(), done };
  }

  close(): Promise<void> {
    clearTimeout(this.idle);
    return this.inTurn(() => this.end('it was closed'));
  }

  private launch(run: Run, command: string, options: CommandOptions, onOutput: (text: string) => void): CommandProcess {
    const { cwd, input } = options;
    const stopped = new AbortController();
    const started = this.inTurn(async () => {
      const policy = this.policy();
      const sandbox = await this.sandboxFor(policy);
      const { env, withheld } = variablesOf(this.around, policy, sandbox.env, options.env);
      const { home } = this.around.workspace;
      run.findBlocked = (output) =>
        blockedIn(command, output, { layout: sandbox.layout, cwd, home, withheld, ownPorts: this.ownPorts() });
      return stopped.signal.aborted ? undefined : sandbox.run({ command, cwd, env, input }, onOutput);
    });
    return {
      stop() {
        stopped.abort();
        started.then(
          (running) => running?.stop(),
          () => undefined,
        );
        return true;
      },
      ended: started.then((running): Ending | Promise<Ending> => running?.ended ?? { code: null, killedBy: null }),
    };
  }

  private finish(run: Run): void {
    this.runs.delete(run);
    if (this.runs.size > 0) return;
    this.hosts.end();
    this.hosts = new HostQuestions(this.policy);
    if (this.current) this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
  }

  private async sandboxFor(policy: Policy): Promise<RunningSandbox> {
    const { around, current } = this;
    const { home } = around.workspace;
    const rules = rulesFingerprint(policy);
    if (current?.rules === rules && !current.sandbox.hasEnded) {
      // A change in the other files does not restart the sandbox while another command is running in it.
      if (this.runs.size > 1 || current.files === filesFingerprint(policy, home)) return current.sandbox;
    }

    await this.end('its rules have changed, so start it again');
    const sandbox = new RunningSandbox(around, await layoutOf(around, policy), {
      mayReach: (host) => this.mayReach(host),
      usersPorts: () => this.usersPorts(),
      ownPorts: () => this.ownPorts(),
    });
    this.current = { sandbox, rules, files: filesFingerprint(policy, home) };
    const cache = cacheFolder(around, policy.caches);
    const isShared = [...cachesInUse.values()].includes(cache);
    cachesInUse.set(sandbox, cache);
    try {
      await sandbox.start();
      await sandbox.run({ ...(await upkeepOf(cache, home, { isShared })), cwd: cache }, () => undefined).ended;
      return sandbox;
    } catch (error) {
      await this.end('it could not start');
      throw error;
    }
  }

  private async end(why: string): Promise<void> {
    const { sandbox } = this.current ?? {};
    if (!sandbox) return;
    this.current = undefined;
    cachesInUse.delete(sandbox);
    await sandbox.end(why);
  }

  private inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.turn.then(step);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** The proxy cannot tell which command a connection is from. */
  private async mayReach(host: string): Promise<boolean> {
    const runs = [...this.runs];
    if (runs.length === 0) return false;
    for (const { unreached } of runs) if (unreached.size < MAX_NAMED_HOSTS) unreached.add(host);
    const isAllowed = await this.hosts.mayReach(host);
    if (isAllowed) for (const { unreached } of runs) unreached.delete(host);
    return isAllowed;
  }

  private usersPorts(): number[] {
    const ports = (this.policy().allowed?.hosts ?? []).map(
      (host) => /^(?:localhost|127\.0\.0\.1):(\d+)$/.exec(host)?.[1],
    );
    return ports.map(Number).filter((port) => port > 0 && port < 2 ** 16);
  }

  private ownPorts(): number[] {
    const { port } = this.policy();
    return port === undefined ? [] : Array.from({ length: PORTS_EACH }, (_, at) => port + at);
  }
}
