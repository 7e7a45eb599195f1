// Launches a member's Codex, or joins the one that is running.
import { createHash, randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSeat, AgentSession, Program } from '../../engine/ports/agent';
import { programPath } from '../../platform/programs';
import { system } from '../../platform/traits';
import { ownProgram, type Runtime } from '../agent/cli';
import { promptOf } from '../agent/sandboxed';
import { GATEWAY_TOKEN, type GoAhead, type Launch, Outcome, SERVER_TOKEN, TURN_HOOK, TurnAhead } from './launch';
import longRole from './long-role.md?raw';
import { serverArgs, terminalArgs } from './options';
import { profilesOf } from './rights';
import { CodexSession } from './session';
import teamTools from './team-tools.md?raw';
import type { Table } from './toml';

const PRIVATE = { mode: 0o600 };
const tokenFile = ({ folder }: AgentSeat): string => join(folder, 'codex-token');
const roleFile = ({ folder }: AgentSeat): string => join(folder, 'role.md');

/** Codex takes added instructions on its command line alone, so long ones go in a file for the model to read. */
async function instructionsFor(seat: AgentSeat): Promise<string> {
  const prompt = promptOf(seat, { hasShell: !seat.member.readOnly });
  if (Buffer.byteLength(JSON.stringify(prompt)) <= system.longestArgumentBytes) return `${prompt}\n\n${teamTools}`;
  const file = roleFile(seat);
  await writeFile(file, prompt, PRIVATE);
  return `Your name is ${seat.member.name}. ${longRole}\n${file}\n\n${teamTools}`;
}

const profilesFor = (seat: AgentSeat, user: Program): Table =>
  profilesOf(seat, user, { token: tokenFile(seat), role: roleFile(seat) });

async function launch(seat: AgentSeat, user: Program, runtime: Runtime, token: string): Promise<void> {
  const { command, args, env } = user;
  const instructions = await instructionsFor(seat);
  const tokenDigest = createHash('sha256').update(token).digest('hex');
  const plan: Launch = {
    command: programPath(command, env.PATH),
    serverArgs: [...args, ...serverArgs(seat, user, { instructions, tokenDigest, profiles: profilesFor(seat, user) })],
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

export async function startCodex(seat: AgentSeat, program: Program, runtime: Runtime): Promise<AgentSession> {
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
      terminalArgs: [
        ...program.args,
        ...terminalArgs(seat, profilesFor(seat, program), outcome.relay ?? outcome.address, joined.resumable),
      ],
    };
  });
  if (!seat.isRunning) await launch(seat, program, runtime, token);
  else if (seat.notes.address) void session.join(seat.notes.address);
  return session;
}
