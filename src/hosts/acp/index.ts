// The driver of agents that speak the Agent Client Protocol. They run as children of the extension host, with no pane.
import type { AgentDriver, Program, Readiness } from '../../engine/ports/agent';
import { checkProgram, locateProgram, notInstalled, type Runtime } from '../agent/cli';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { otherAgent } from './other-agent';

export const KNOWN_ACP_AGENTS = {
  gemini: { command: 'gemini', dialect: gemini },
  copilot: { command: 'copilot', dialect: copilot },
  opencode: { command: 'opencode', dialect: opencode },
};

/** For a known agent, `program` lacks the arguments that start the protocol. For any other it is the whole command line. */
export function acpDriver(name: string, program: () => Program, runtime: Runtime): AgentDriver {
  const dialect = Object.entries(KNOWN_ACP_AGENTS).find(([known]) => known === name)?.[1].dialect ?? otherAgent(name);
  const title = dialect.requirement?.title ?? name;
  const isInstalled = (): boolean => locateProgram(program()) !== undefined;
  /** The version that the latest check found. */
  let version: string | undefined;

  async function check(): Promise<Readiness> {
    if (!dialect.requirement)
      return isInstalled()
        ? { ready: true }
        : notInstalled(title, program(), 'Install it, or correct its command in muster.agents.');
    const readiness = await checkProgram(program(), dialect.requirement);
    version = readiness.ready ? readiness.version : undefined;
    return readiness;
  }

  async function versionOf(): Promise<string | undefined> {
    if (version === undefined) await check();
    return version;
  }

  return {
    title,
    isMetered: true,
    isInstalled,
    check,
    admit: (member) => dialect.admit(member),
    async start(seat) {
      // The settings may have changed since the spawn, so that the name now stands for another program.
      dialect.admit(seat.member);
      const given = program();
      const launch = await dialect.launch(seat, given, versionOf);
      const { AcpSession } = await import('./acp-session.lazy');
      seat.showTranscript();
      const whole = {
        command: given.command,
        args: [...given.args, ...launch.args],
        env: { ...given.env, ...launch.env },
      };
      return new AcpSession(seat, whole, { title, dialect, launch, runtime });
    },
  };
}
