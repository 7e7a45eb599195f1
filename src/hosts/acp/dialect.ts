// What the protocol leaves to each agent: how it is started, restricted and told its role.
import type { AgentMember, AgentSeat, AgentUsage, Program } from '../../engine/ports/agent';
import type { Requirement } from '../agent/cli';

export interface Launch {
  /** They follow the user's own. */
  args: string[];
  env: Record<string, string>;
  /** The role is among the agent's standing instructions, so no prompt need carry it. */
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
  /** Without it, any version will do. */
  requirement?: Requirement;
  /** Completes "To log in, …". */
  logIn: string;
  /** As `AgentDriver.admit`. */
  admit(member: AgentMember): { thinkingApplied: boolean };
  /** Has the agent ask for all that could need the user, since Muster answers what does not. */
  launch(seat: AgentSeat, program: Program, versionOf: () => Promise<string | undefined>): Promise<Launch>;
  /** Runs once the session is open, and throws if the agent cannot work in it. */
  prepare?(modes: Modes, seat: AgentSeat): Promise<void>;
  /** For an agent that reports a failed turn as ordinary text: the failure that a turn's last piece of text names. */
  failureIn?(lastChunk: string): string | undefined;
  /**
   * The tokens in its answer to a prompt, by model. The protocol's field for them is a draft, and each agent counts
   * another stretch.
   */
  usage?: { of: 'last request' | 'turn' | 'session'; read(answer: unknown): Tokens[] };
  /** It uses its models' own maker, whose list prices therefore apply. */
  hasListPrices?: boolean;
  /** It forgets a whole turn that is cancelled. So a pause does not interrupt it, but holds its next request for permission. */
  forgetsCancelledTurn?: boolean;
}
