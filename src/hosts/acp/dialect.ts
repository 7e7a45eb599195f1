// What the protocol leaves to each agent: how it is started, restricted and told its role.
import type { AgentMember, AgentSeat, AgentUsage, Program } from '../../engine/ports/agent';
import type { Requirement } from '../agent/cli';

export interface Launch {
  /** These are added after the user's own arguments. */
  args: string[];
  env: Record<string, string>;
  /** True if the role is among the agent's standing instructions, so that no prompt has to include it. */
  hasRole?: boolean;
  /** Session options that must be set, by the protocol's categories and in this order. */
  choices?: Partial<Record<'mode' | 'permissions' | 'model' | 'thought_level', string>>;
}

/** A session's modes, for agents that have them. */
export interface Modes {
  available: string[];
  set(mode: string): Promise<unknown>;
}

export type Tokens = Omit<AgentUsage, 'requests' | 'cost' | 'isEstimate'>;

export interface Dialect {
  /** If this is absent, any version is accepted. */
  requirement?: Requirement;
  /** Completes "To log in, …". */
  logIn: string;
  /** The same as `AgentDriver.admit`. */
  admit(member: AgentMember): { thinkingApplied: boolean };
  /**
   * Configures the agent to ask before everything that could need the user. Muster itself answers the requests that do
   * not.
   */
  launch(seat: AgentSeat, program: Program, versionOf: () => Promise<string | undefined>): Promise<Launch>;
  /** Runs once the session is open, and throws if the agent cannot work in it. */
  prepare?(modes: Modes, seat: AgentSeat): Promise<void>;
  /**
   * For an agent that reports a failed turn as ordinary text. Returns the failure named in the turn's last chunk, if
   * any.
   */
  failureIn?(lastChunk: string): string | undefined;
  /**
   * Reads the token counts, by model, from the agent's answer to a prompt. The protocol's field for them is a draft,
   * and agents count different periods, which `of` names.
   */
  usage?: { of: 'last request' | 'turn' | 'session'; read(answer: unknown): Tokens[] };
  /** True if the agent calls its models' maker directly, so that the maker's list prices apply. */
  hasListPrices?: boolean;
  /**
   * True if the agent forgets the whole of a cancelled turn. A pause then does not interrupt it, but delays the answer
   * to its next request for permission.
   */
  forgetsCancelledTurn?: boolean;
}
