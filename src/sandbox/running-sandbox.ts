// One sandbox from its start to its end, with the rules that it was started with.
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ExpectedError } from '../expected-error';
import type { CommandProcess, Ending } from '../workspace/command';
import { WorkspaceError } from '../workspace/workspace';
import { realPaths } from './layout';
import { fromProxy, fromRunner, messagesFrom, send, type FromRunner, type ToRunner } from './messages';
import { rulesOf } from './mounts';
import { copyOf, proxyIn, readSettingsFiles, type SettingsFile } from './package-settings';
import type { Layout } from './port';
import { checkHelper, makeScratch, RUNNER_COMMAND, startProxy, startRunner, type Program } from './programs';
import type { SandboxSurroundings } from './surroundings';
import { Tunnels } from './tunnels';

const START_MS = 60_000;
/** The runner kills a command after two seconds. If it has not by now, a command has stopped or taken over the runner. */
const STOP_MS = 10_000;

/** The network rules, which may change while the sandbox runs. */
export interface Network {
  mayReach(host: string): Promise<boolean>;
  /** The ports of the user's machine that a command may connect to. */
  usersPorts(): number[];
  /** The sandbox's ports that the user may connect to. */
  ownPorts(): number[];
}

type Launch = Omit<Extract<ToRunner, { type: 'start' }>, 'type' | 'id' | 'usersPorts'>;

interface Command {
  onOutput: (text: string) => void;
  resolve: (ending: Ending) => void;
  reject: (error: Error) => void;
}

export class RunningSandbox {
  /** The environment variables that every command gets. */
  readonly env: Record<string, string>;
  private proxy?: Program;
  private runner?: Program;
  private ending?: Promise<void>;
  private readonly commands = new Map<number, Command>();
  private readonly tunnels: Tunnels;
  private count = 0;

  constructor(
    private readonly around: SandboxSurroundings,
    readonly layout: Layout,
    private readonly network: Network,
  ) {
    this.env = { ...layout.env };
    this.tunnels = new Tunnels(
      1,
      (message) => this.tell({ type: 'tunnel', message }),
      (port) => network.usersPorts().includes(port),
    );
  }

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  /** If this fails, the caller must still call `end`. */
  async start(): Promise<void> {
    const { around, layout } = this;
    await checkHelper(around);
    const settings = await readSettingsFiles(around.workspace.home, process.env);
    const scratch = await makeScratch();
    const proxy = (this.proxy = startProxy(around, scratch, proxyIn(settings)));
    const tooSlow = setTimeout(() => void this.end('it took too long to start'), START_MS);
    try {
      const [rules] = await Promise.all([rulesOf(around, layout, scratch), this.copySettings(settings, scratch)]);
      send(proxy.child.stdin, { type: 'wrap', command: RUNNER_COMMAND, rules });
      const line = await this.follow<string>(proxy, (started) => this.serveProxy(proxy, started));
      const runner = (this.runner = startRunner(around, scratch, line));
      await this.follow<undefined>(runner, async (started) => {
        for await (const message of messagesFrom(runner.child.stdout, fromRunner))
          if (message.type === 'ready') started(undefined);
          else this.take(message);
      });
    } finally {
      clearTimeout(tooSlow);
    }
  }

  run(launch: Launch, onOutput: (text: string) => void): CommandProcess {
    const id = ++this.count;
    const ended = new Promise<Ending>((resolve, reject) => this.commands.set(id, { onOutput, resolve, reject }));
    this.tell({ type: 'start', id, ...launch, usersPorts: this.network.usersPorts() });
    if (this.hasEnded)
      this.take({ type: 'failed', id, problem: 'The sandbox ended before the command. Run it again.' });
    let tooSlow: NodeJS.Timeout | undefined;
    return {
      stop: () => {
        if (!this.commands.has(id)) return false;
        this.tell({ type: 'stop', id });
        tooSlow ??= setTimeout(() => void this.end('a command would not stop'), STOP_MS);
        return true;
      },
      ended: ended.finally(() => {
        this.commands.delete(id);
        clearTimeout(tooSlow);
      }),
    };
  }

  /** `why` is for the reports of the commands that are still running. */
  end(why: string): Promise<void> {
    return (this.ending ??= (async () => {
      this.tunnels.close();
      await this.runner?.end();
      await this.proxy?.end();
      for (const { resolve } of this.commands.values())
        resolve({ code: null, killedBy: `the end of the sandbox: ${why}` });
    })());
  }

  /** Returns what `read` passes to `started`. When the program's messages end, so does the sandbox. */
  private follow<T>(program: Program, read: (started: (value: T) => void) => Promise<void>): Promise<T> {
    return new Promise((resolve, reject) => {
      void read(resolve)
        .catch(() => undefined)
        .then(() => this.end('one of its own processes was killed'))
        .then(() => program.closed)
        .then((complaint) =>
          reject(new ExpectedError(`The sandbox could not be started: ${complaint || 'it ended at once'}`)),
        );
    });
  }

  private async serveProxy({ child }: Program, started: (line: string) => void): Promise<void> {
    for await (const message of messagesFrom(child.stdout, fromProxy)) {
      if (message.type === 'wrapped') started(message.line);
      else {
        const answer = (isAllowed: boolean): void => send(child.stdin, { type: 'answer', id: message.id, isAllowed });
        this.network.mayReach(message.host).then(answer, () => answer(false));
      }
    }
  }

  private take(message: Exclude<FromRunner, { type: 'ready' }>): void {
    switch (message.type) {
      case 'output':
        return this.commands.get(message.id)?.onOutput(message.text);
      case 'ended':
        return this.commands.get(message.id)?.resolve(message);
      case 'failed':
        return this.commands.get(message.id)?.reject(new WorkspaceError('NOT_FOUND', message.problem));
      case 'listening':
        if (!this.hasEnded)
          this.tunnels.listenOn(this.network.ownPorts().filter((port) => message.ports.includes(port)));
        return;
      case 'tunnel':
        if (!this.hasEnded) this.tunnels.receive(message.message);
    }
  }

  private tell(message: ToRunner): void {
    if (this.runner) send(this.runner.child.stdin, message);
  }

  /**
   * Gives each package manager that supports it a copy of the user's settings file, without the proxy and without
   * hidden tokens.
   */
  private async copySettings(files: SettingsFile[], scratch: string): Promise<void> {
    const places = await realPaths(files.map(({ path }) => path));
    for (const [at, file] of files.entries()) {
      const text = copyOf(file, { withTokens: !this.layout.hidden.includes(places[at] ?? '') });
      if (!file.variable || text === file.text) continue;
      const copy = join(scratch, `copy-of-${basename(file.path)}`);
      await writeFile(copy, text, { mode: 0o600 });
      this.env[file.variable] = copy;
    }
  }
}
