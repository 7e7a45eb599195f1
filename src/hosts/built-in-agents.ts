// The agents that Muster knows by name, and those that the user adds in `muster.agents`.
import type { AgentDriver, Program } from '../engine/agent-port';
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

/** `settings` gives `muster.agents` as it is now. An entry for a known agent changes only how its program is run. */
export function builtInAgents(
  settings: () => Record<string, AgentSetting>,
  runtime: Runtime,
): Map<string, AgentDriver> {
  const programOf = (name: string, usual: string) => (): Program => {
    const { command = usual, args = [], env = {} } = settings()[name] ?? {};
    return { command, args, env };
  };
  return new Map(
    Object.entries(KNOWN).map(([name, { command, driver }]) => [name, driver(programOf(name, command), runtime)]),
  );
}
