// The agents that Muster knows by name, and those that the user adds in `muster.agents`.
import type { AgentDriver, Program } from '../engine/ports/agent';
import { acpDriver, KNOWN_ACP_AGENTS } from './acp';
import type { Runtime } from './agent/cli';
import { claudeCodeDriver } from './claude-code';
import { codexDriver } from './codex';
import { piDriver } from './pi';

/** An entry of `muster.agents`. */
export type AgentSetting = Partial<Program>;

interface KnownAgent {
  /** The program's usual name. */
  command: string;
  driver: (program: () => Program, runtime: Runtime) => AgentDriver;
}

const KNOWN: Record<string, KnownAgent> = {
  pi: { command: 'pi', driver: piDriver },
  'claude-code': { command: 'claude', driver: claudeCodeDriver },
  codex: { command: 'codex', driver: codexDriver },
};

/** The other agents speak ACP through pipes, and need no terminal. */
export const needsTerminal = (host: string): boolean => Object.hasOwn(KNOWN, host);

/** `settings` gives `muster.agents` as it is now. An entry for a known agent changes only how its program is run. */
export function builtInAgents(
  settings: () => Record<string, AgentSetting>,
  runtime: Runtime,
): Map<string, AgentDriver> {
  const programOf = (name: string, usual: string) => (): Program => {
    const { command = usual, args = [], env = {} } = settings()[name] ?? {};
    return { command, args, env };
  };
  const names = new Set([...Object.keys({ ...KNOWN, ...KNOWN_ACP_AGENTS }), ...Object.keys(settings())]);
  const natives = new Map(Object.entries(KNOWN));
  const usual = new Map(Object.entries(KNOWN_ACP_AGENTS));
  function driverOf(name: string): AgentDriver {
    const native = natives.get(name);
    if (native) return native.driver(programOf(name, native.command), runtime);
    return acpDriver(name, programOf(name, usual.get(name)?.command ?? name), runtime);
  }
  return new Map([...names].map((name) => [name, driverOf(name)]));
}
