// Takes a new connection through the steps that make a session ready for a prompt.
import type {
  ClientContext,
  NewSessionRequest,
  NewSessionResponse,
  SessionConfigOption,
} from '@agentclientprotocol/sdk';
import type { AgentSeat } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import type { Runtime } from '../agent/cli';
import type { Dialect, Launch } from './dialect';
import { explain, isLoggedOut } from './errors';
import { teamServer } from './team-tools';

const PROTOCOL_VERSION = 1;
const MAX_LISTED = 20;

export interface OpenSession {
  sessionId: string;
  /** Whether the agent has the role among its standing instructions. */
  hasRole: boolean;
  /** Why the member's earlier session could not be loaded. */
  lostBecause?: string;
  /** The session's model, if the member or the agent names it. */
  model?: string;
}

export async function openSession(
  agent: ClientContext,
  seat: AgentSeat,
  { dialect, launch, runtime }: { dialect: Dialect; launch: Launch; runtime: Runtime },
): Promise<OpenSession> {
  const { protocolVersion, agentCapabilities: can } = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION)
    throw new ExpectedError(
      `It speaks version ${protocolVersion} of the Agent Client Protocol, and Muster speaks version ${PROTOCOL_VERSION}.`,
    );

  const takesRole = !launch.hasRole && Boolean(can?.sessionCapabilities?.systemPrompt);
  const request: NewSessionRequest = {
    cwd: seat.cwd,
    mcpServers: [teamServer(seat.gateway, runtime, can?.mcpCapabilities?.http === true)],
    ...(takesRole && { systemPrompt: { mode: 'append', content: [{ type: 'text', text: seat.prompt }] } }),
  };

  const { session, lostBecause } = await loadOrCreate(agent, request, seat.notes.session, can?.loadSession === true);
  const { sessionId, modes, configOptions } = session;
  const available = modes?.availableModes.map(({ id }) => id) ?? [];
  const set = (modeId: string): Promise<unknown> => agent.request('session/set_mode', { sessionId, modeId });
  await dialect.prepare?.({ available, set }, seat);

  // One choice can change the options of the next. For example, the thinking levels depend on the model.
  let options = configOptions ?? [];
  for (const [category, value] of Object.entries<string | undefined>(launch.choices ?? {})) {
    if (value === undefined) continue;
    const configId = optionOffering(options, category, value);
    options = (await agent.request('session/set_config_option', { sessionId, configId, value })).configOptions;
  }
  const current = options.find(({ category }) => category === 'model')?.currentValue;
  const model = typeof current === 'string' ? current : seat.member.model;
  return { sessionId, hasRole: launch.hasRole === true || takesRole, lostBecause, model };
}

async function loadOrCreate(
  agent: ClientContext,
  request: NewSessionRequest,
  sessionId: string | undefined,
  canLoad: boolean,
): Promise<{ session: NewSessionResponse; lostBecause?: string }> {
  let lostBecause: string | undefined;
  if (sessionId !== undefined) {
    try {
      if (!canLoad) throw new ExpectedError('This agent cannot load sessions.');
      return { session: { ...(await agent.request('session/load', { ...request, sessionId })), sessionId } };
    } catch (error) {
      if (isLoggedOut(error)) throw error;
      lostBecause = explain(error);
    }
  }
  return { session: await agent.request('session/new', request), lostBecause };
}

function optionOffering(options: SessionConfigOption[], category: string, value: string): string {
  const option = options.find((candidate) => candidate.category === category);
  const entries = option?.type === 'select' ? option.options : [];
  const values = entries.flatMap((entry) => ('group' in entry ? entry.options : [entry])).map((entry) => entry.value);
  if (option && values.includes(value)) return option.id;

  const what = category === 'thought_level' ? 'thinking level' : category;
  const alike = values.filter((offered) => offered.includes(value));
  const listed = (alike.length > 0 ? alike : values).slice(0, MAX_LISTED).join(', ');
  throw new ExpectedError(
    `It does not offer the ${what} "${value}". ${listed ? `Choose another, such as: ${listed}.` : `Spawn the member without a ${what}.`}`,
  );
}
