// pi in its own terminal interface, with Muster's extension (pi.program.ts) loaded into it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentDriver, AgentSeat, Program } from '../../engine/ports/agent';
import { checkProgram, isAtLeast, locateProgram, type Requirement, type Runtime } from '../agent/cli';
import { RunningTotals } from '../agent/running-totals';
import { homeOf, promptOf } from '../agent/sandboxed';
import { answerStep, STEP_HOOK } from '../agent/step-hook';
import { BRIEFING_VARIABLE, type Briefing } from './messages';
import { answerRules, RULES_HOOK } from './rules';
import { piModels } from './models';
import { PiSession } from './session';
import { Step } from './steps';

const PI: Requirement = {
  title: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  oldest: '1.3.0',
  enforcement: { options: ['--extension', '--tools', '--exclude-tools'] },
};

const SHELLS = ['bash', 'powershell'];

function restrictions({ member: { readOnly }, sandbox }: AgentSeat): string[] {
  if (!readOnly && !sandbox) return [];
  return [
    ...['--exclude-tools', [...SHELLS, ...(readOnly ? ['edit', 'write'] : [])].join()],
    // Without a shell, a member needs pi's tools for searching, which are off by default.
    ...(readOnly ? ['--tools', '+grep,+find,+ls'] : []),
    // The project's extensions and MCP servers run outside the sandbox, and a command can change what they run.
    ...(sandbox ? ['--no-approve'] : []),
  ];
}

const option = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);

async function launch(seat: AgentSeat, user: Program, { dist }: Runtime): Promise<void> {
  const { command, args, env } = user;
  const { member, gateway, permissions, worktree } = seat;
  const prompt = promptOf(seat, { hasShell: false });
  const login = join(homeOf(user, 'PI_CODING_AGENT_DIR', '.pi/agent'), 'auth.json');
  const sandbox = seat.sandbox && { hidden: [...seat.sandbox.hidden, login], readable: seat.sandbox.readable };
  const briefing: Briefing = {
    gateway,
    prompt,
    permissions,
    worktree,
    readOnly: member.readOnly ?? false,
    sandbox,
  };
  const file = join(seat.folder, 'pi.json');
  await writeFile(file, JSON.stringify(briefing), { mode: 0o600 });
  await seat.openPane({
    command,
    args: [
      ...args,
      ...option('--extension', join(dist, 'pi.program.js')),
      ...option('--session-id', seat.notes.session),
      ...option('--model', member.model),
      ...option('--thinking', member.thinking),
      ...restrictions(seat),
    ],
    env: { ...env, [BRIEFING_VARIABLE]: file },
  });
}

export function piDriver(program: () => Program, runtime: Runtime): AgentDriver {
  return {
    title: PI.title,
    isMetered: true,
    takesSandbox: () => isAtLeast(program(), PI.oldest),
    isInstalled: () => locateProgram(program()) !== undefined,
    check: () => checkProgram(program(), PI),
    admit: () => ({ thinkingApplied: true }),
    ...piModels(program),
    async start(seat) {
      const session = new PiSession(seat);
      const charged = new RunningTotals(seat);
      seat.onHook(async (name, body, signal) => {
        if (name === RULES_HOOK) return answerRules(seat, body);
        if (name !== STEP_HOOK) return session.answer(body, signal);
        const { totals, needsLeave } = Step.parse(body);
        await charged.report(totals);
        return answerStep(seat, needsLeave, signal);
      });
      if (!seat.isRunning) await launch(seat, program(), runtime);
      return session;
    },
  };
}
