// The driver of Claude Code, which runs in its own terminal interface. Hooks deliver its mail and report its turns, and
// it gets the team's tools over MCP.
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
    // Claude Code has no command that lists models. Each of these aliases stands for the newest model of its family.
    models: () => Promise.resolve(['opus', 'sonnet', 'haiku']),
    async start(seat) {
      const { startClaudeCode } = await import('./start-claude-code.lazy');
      return startClaudeCode(seat, program(), runtime);
    },
  };
}
