// Codex in its own terminal interface. Muster is a second client of the app-server that the interface talks to.
import type { AgentDriver, Program } from '../../engine/ports/agent';
import { checkProgram, isAtLeast, locateProgram, type Requirement, type Runtime } from '../agent/cli';
import { codexModels } from './models';
import { effortOf } from './options';

const CODEX: Requirement = {
  title: 'Codex',
  install: 'npm install -g @openai/codex',
  oldest: '0.159.3',
  olderFault:
    "Release 0.153.0 works, but it copies the member's access token for Muster into a file in Codex's home folder.",
  enforcement: { options: ['app-server', '--sandbox', '--ask-for-approval', '--remote-auth-token-env'] },
};

export function codexDriver(program: () => Program, runtime: Runtime): AgentDriver {
  return {
    title: CODEX.title,
    isMetered: true,
    takesSandbox: () => isAtLeast(program(), CODEX.oldest),
    hasOwnSandbox: true,
    isInstalled: () => locateProgram(program()) !== undefined,
    check: () => checkProgram(program(), CODEX),
    admit: (member) => ({ thinkingApplied: effortOf(member) === member.thinking }),
    models: (cwd) => codexModels(program(), cwd),
    async start(seat) {
      const { startCodex } = await import('./start-codex.lazy');
      return startCodex(seat, program(), runtime);
    },
  };
}
