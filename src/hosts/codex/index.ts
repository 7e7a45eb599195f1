// Codex in its own terminal interface. Muster is a second client of the app-server that the interface talks to.
import { createHash, randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentDriver, AgentSeat, Program } from '../../engine/ports/agent';
import { checkProgram, locateProgram, ownProgram, type Requirement, type Runtime } from '../agent/cli';
import { GATEWAY_TOKEN, type GoAhead, type Launch, Outcome, SERVER_TOKEN, TURN_HOOK, TurnAhead } from './launch';
import longRole from './long-role.md?raw';
import { codexModels } from './models';
import { effortOf, serverArgs, terminalArgs } from './options';
import { CodexSession } from './session';
import teamTools from './team-tools.md?raw';

const CODEX: Requirement = {
  title: 'Codex',
  install: 'npm install -g @openai/codex',
  oldest: '0.159.3',
  olderFault: "Release 0.153.0 works, but copies the member's token for the gateway into a file in its home.",
  enforcement: { options: ['app-server', '--sandbox', '--ask-for-approval', '--remote-auth-token-env'] },
};

/** Linux takes 128 KiB in one argument. On Windows, npm's shim takes 8,191 characters in all, after escaping. */
const LONGEST_ROLE = process.platform === 'win32' ? 2000 : 100_000;

const PRIVATE = { mode: 0o600 };
const tokenFile = ({ folder }: AgentSeat): string => join(folder, 'codex-token');

/** Codex takes added instructions on its command line alone, so long ones go in a file for the model to read. */
async function instructionsFor({ member, prompt, folder }: AgentSeat): Promise<string> {
  if (Buffer.byteLength(JSON.stringify(prompt)) <= LONGEST_ROLE) return `${prompt}\n\n${teamTools}`;
  const file = join(folder, 'role.md');
  await writeFile(file, prompt, PRIVATE);
  return `Your name is ${member.name}. ${longRole}\n${file}\n\n${teamTools}`;
}

async function launch(
  seat: AgentSeat,
  { command, args, env }: Program,
  runtime: Runtime,
  token: string,
): Promise<void> {
  const digest = createHash('sha256').update(token).digest('hex');
  const plan: Launch = {
    command,
    serverArgs: [...args, ...serverArgs(seat, await instructionsFor(seat), { file: tokenFile(seat), digest })],
    gatewayUrl: seat.gateway.url,
  };
  const file = join(seat.folder, 'codex.json');
  await writeFile(file, JSON.stringify(plan), PRIVATE);
  await writeFile(tokenFile(seat), token, PRIVATE);
  await seat.remember({ address: '', followed: '' });
  const own = ownProgram(runtime, 'codex', [file]);
  await seat.openPane({
    ...own,
    env: { ...env, ...own.env, [GATEWAY_TOKEN]: seat.gateway.token, [SERVER_TOKEN]: token },
  });
}

export function codexDriver(program: () => Program, runtime: Runtime): AgentDriver {
  return {
    title: CODEX.title,
    isMetered: true,
    isInstalled: () => locateProgram(program()) !== undefined,
    check: () => checkProgram(program(), CODEX),
    admit: (member) => ({ thinkingApplied: effortOf(member) === member.thinking }),
    models: (cwd) => codexModels(program(), cwd),
    async start(seat) {
      const token = seat.isRunning ? await readFile(tokenFile(seat), 'utf8') : randomBytes(32).toString('hex');
      const session = new CodexSession(seat, token);
      seat.onHook(async (name, body): Promise<GoAhead> => {
        if (name === TURN_HOOK) return session.prepareTurn(TurnAhead.parse(body).threadId).then(() => ({}));
        const outcome = Outcome.parse(body);
        if ('problem' in outcome) {
          seat.failed(
            `Codex could not start. Check its entry in muster.agents, and run "codex doctor". It said: ${outcome.problem}`,
          );
          return {};
        }
        const joined = await session.join(outcome.address);
        if (!joined) return {};
        return {
          terminalArgs: [...program().args, ...terminalArgs(seat, outcome.relay ?? outcome.address, joined.resumable)],
        };
      });
      if (!seat.isRunning) await launch(seat, program(), runtime, token);
      else if (seat.notes.address) void session.join(seat.notes.address);
      return session;
    },
  };
}
