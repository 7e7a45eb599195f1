// Claude Code, in its own terminal interface. Hooks bring it mail and tell of its turns; its team tools come over MCP.
import type { AgentDriver, Program } from '../../engine/ports/agent';
import { checkProgram, isAtLeast, locateProgram, type Requirement, type Runtime } from '../agent/cli';
import { clashingOption, isEffort } from './launch';

const REQUIREMENT: Requirement = {
  title: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  oldest: '2.1.273',
  enforcement: { options: ['--permission-mode', 'manual', 'acceptEdits', '--settings', '--tools'] },
};

export function claudeCodeDriver(program: () => Program, runtime: Runtime): AgentDriver {
  return {
    title: REQUIREMENT.title,
    isMetered: true,
    takesSandbox: () => isAtLeast(program(), REQUIREMENT.oldest),
    hasOwnSandbox: true,
    isInstalled: () => locateProgram(program()) !== undefined,
    async check() {
      const option = clashingOption(program().args);
      if (option === undefined) return checkProgram(program(), REQUIREMENT);
      return {
        ready: false,
        problem: `Claude Code cannot join a team with the option ${option}. Remove it from its args in muster.agents.`,
      };
    },
    admit: ({ thinking }) => ({ thinkingApplied: thinking === undefined || isEffort(thinking) }),
    // It has no command that lists models. Each of these stands for the newest of its kind.
    models: () => Promise.resolve(['opus', 'sonnet', 'haiku']),
    async start(seat) {
      const { startClaudeCode } = await import('./start-claude-code.lazy');
      return startClaudeCode(seat, program(), runtime);
    },
  };
}
