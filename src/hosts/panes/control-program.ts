// Runs the command-line program through which a multiplexer is controlled.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import * as z from 'zod';
import { ExpectedError } from '../../expected-error';
import { programPath } from '../../platform/programs';

const TIMEOUT_MS = 20_000;
const Failure = z.object({ stderr: z.string().trim().min(1) });

export const OR_USE_PANEL = 'or set muster.terminal to "panel".';

export interface ControlProgram {
  isInstalled: () => boolean;
  /** Returns the program's path, or throws an error that says what to do. */
  locate: () => string;
  /** Returns what the program printed. `pane` holds the variables that direct it to one pane's server. */
  run: (args: string[], pane?: Record<string, string>) => Promise<string>;
}

export function controlProgram(title: string, command: string, env: NodeJS.ProcessEnv): ControlProgram {
  const find = (): string | null => which.sync(programPath(command, env.PATH), { nothrow: true, path: env.PATH });
  function locate(): string {
    const path = find();
    if (path !== null) return path;
    throw new ExpectedError(
      `${title} is not installed: "${command}" is not on the editor's PATH. Install it, ${OR_USE_PANEL}`,
    );
  }
  // A server that is started from here would pass the editor's variables on to all the user's shells.
  const inherited = Object.entries(env).filter(([name]) => !/^(VSCODE_|ELECTRON_)/.test(name));
  return {
    isInstalled: () => find() !== null,
    locate,
    async run(args, pane = {}) {
      const path = locate();
      const all = Object.fromEntries([...inherited, ...Object.entries(pane).filter(([, value]) => value)]);
      try {
        const running = promisify(execFile)(path, args, { env: all, timeout: TIMEOUT_MS, windowsHide: true });
        running.child.stdin?.end();
        return (await running).stdout.trim();
      } catch (error) {
        const said = (Failure.safeParse(error).data?.stderr ?? 'it gave no answer').slice(0, 300);
        throw new ExpectedError(`${title} failed (${said}). Check that it is running, ${OR_USE_PANEL}`, {
          cause: error,
        });
      }
    },
  };
}

export const succeeds = (attempt: Promise<unknown>): Promise<boolean> =>
  attempt.then(
    () => true,
    () => false,
  );
