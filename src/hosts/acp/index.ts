// The driver of agents that speak the Agent Client Protocol. They run as children of the extension host, with no pane.
import type { AgentDriver, Program } from '../../engine/ports/agent';
import { checkProgram, locateProgram, notInstalled } from '../agent/cli';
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
export function acpDriver(name: string, program: () => Program): AgentDriver {
  const dialect = Object.entries(KNOWN_ACP_AGENTS).find(([known]) => known === name)?.[1].dialect ?? otherAgent(name);
  const title = dialect.requirement?.title ?? name;
  const isInstalled = (): boolean => locateProgram(program()) !== undefined;
  return {
    title,
    isInstalled,
    async check() {
      if (dialect.requirement) return checkProgram(program(), dialect.requirement);
      return isInstalled()
        ? { ready: true }
        : notInstalled(title, program(), 'Install it, or correct its command in muster.agents.');
    },
    admit: (member) => dialect.admit(member),
    async start(seat) {
      // The name may stand for another program than when the member was spawned.
      dialect.admit(seat.member);
      const given = program();
      const launch = await dialect.launch(seat, given);
      const { AcpSession } = await import('./acp-session.lazy');
      seat.showTranscript();
      const whole = {
        command: given.command,
        args: [...given.args, ...launch.args],
        env: { ...given.env, ...launch.env },
      };
      return new AcpSession(seat, whole, { title, dialect, launch });
    },
  };
}
