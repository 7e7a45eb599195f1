// The port for agents that run outside Muster: the CLIs, and hosts that other extensions add.
// A driver knows one agent's interface. Mail, turns, budget and receipts are the same for all, in hosts/agent.
import type { Usage } from '../../models/port';
import type { PlainPermissions } from '../../permissions/judge';
import type { Layout } from '../../sandbox/port';
import type { TypedPrompt } from '../../team/members/typed-prompts';
import type { ApprovalRequest, Thinking } from '../../team/model/events';

/** `problem` and `warning` name the cause and what to do about it. */
export type Readiness = { ready: true; version?: string; warning?: string } | { ready: false; problem: string };

export interface AgentMember {
  name: string;
  /** The model's name as it was given. Without one, the agent's own default applies. */
  model?: string;
  thinking?: Thinking;
  readOnly?: boolean;
}

/** A `cost` of 0 says that the agent knows no price, and that the model's list price does not apply either. */
export interface AgentUsage extends Usage {
  /** As the agent names it. */
  model?: string;
  /** If this is 0, the usage corrects what was reported for earlier requests. */
  requests: number;
  isEstimate?: boolean;
}

export interface AgentDriver {
  /** The name shown to users, such as "Claude Code". */
  title: string;
  /** It reports its requests with `used`. Otherwise each turn counts as one. */
  isMetered?: boolean;
  /** Whether the driver can keep the installed agent within `seat.sandbox`. If not, the agent asks, as under `edit`. */
  takesSandbox?(): Promise<boolean>;
  /** Whether the agent's shell then runs in a sandbox of the agent's making. */
  hasOwnSandbox?: boolean;
  /** A quick test that starts no program. */
  isInstalled(): boolean;
  /** A thorough test, such as of the agent's version. It is called before every spawn, and by Check Setup. */
  check(): Promise<Readiness>;
  /** Throws, with the reason, for a member that it cannot run as asked, such as a read-only one that it cannot restrict. */
  admit(member: AgentMember): { thinkingApplied: boolean };
  /** The names of models that the user can choose from. `cwd` is the workspace, whose settings may add some. */
  models?(cwd: string): Promise<string[]>;
  /** Throws, with the reason, for a model that the agent is known to lack. */
  checkModel?(model: string, cwd: string): Promise<void>;
  /** Starts the agent, resumes its session, or joins it again after a reload. A rejection fails the member. */
  start(seat: AgentSeat): Promise<AgentSession>;
}

/** The parts of a delivery, for an agent that displays messages itself or takes the user's messages separately. */
export interface MailParts {
  briefing?: string;
  messages: { from: string; text: string }[];
}

export interface AgentSession {
  /** Whether it takes mail in the middle of a turn. If not, mail waits for the turn's end. */
  steers: boolean;
  /**
   * Whether the agent can now take the user's messages as a prompt from the user. Those messages are then delivered
   * first, and apart from all others.
   */
  readonly takesPrompt?: boolean;
  /**
   * Hands over text for the model, and resolves once the agent has it, which may be long after, as behind a dialog.
   * `idle` or `interrupted` must follow when the agent has dealt with it. There is one delivery at a time.
   * When `signal` aborts, the text must be withdrawn if it can be. A rejection otherwise fails the member.
   */
  deliver(text: string, signal: AbortSignal, parts: MailParts): Promise<void>;
  /** Ends the agent's turn, and resolves when it has ended. Reports in the meantime are ignored. After 30 s the member fails. */
  interrupt(): Promise<void>;
  /**
   * Releases connections, timers and child processes. It must leave the pane alone: Muster closes it or keeps it
   * running.
   */
  dispose(): void;
}

export interface Program {
  command: string;
  args: string[];
  /** Added to the terminal's own variables. Unlike `args`, these may hold secrets. */
  env: Record<string, string>;
}

/**
 * The limits of Muster's sandbox, for the agent's own sandbox and tools. Among the team's tools it then
 * has `run_command`, which runs in Muster's.
 */
export interface AgentSandbox extends Layout {
  /** The hosts that are allowed without a question. */
  hosts: string[];
  /** A folder for the `TMPDIR` of the agent's own shell. */
  temporary: string;
  /** The names of the variables to withhold from commands, among Muster's own and `more`. */
  secretsAmong(more: Record<string, string>): string[];
}

export interface AgentSeat {
  member: AgentMember;
  cwd: string;
  /** The top of the member's worktree, if `cwd` is in one. */
  worktree?: string;
  /** Variables for the agent and its commands, such as `MUSTER_PORT`. `openPane` adds them by itself. */
  env: Record<string, string>;
  /** The permissions when the agent started. */
  permissions: PlainPermissions;
  /** Present if the member's commands are to run unasked in a sandbox. `permissions` is then `edit`. */
  sandbox?: AgentSandbox;
  /** The current rules, for a driver that judges each call itself. */
  rules(): { permissions: PlainPermissions; allowedCommands: string[] };
  /** The user has chosen Always Allow for these prefixes in the agent's own terminal. */
  allowCommands(prefixes: string[]): Promise<void>;
  /** The member's role and how to work in the team. It is the same at every start. */
  prompt: string;
  /** The member's own folder, readable only by the user and kept across restarts. */
  folder: string;
  /** The team's tools, as an MCP server at `${url}/mcp`. Every request needs `Authorization: Bearer ${token}`. */
  gateway: { url: string; token: string };
  /** The team's tools that the member may call. */
  toolNames(): string[];
  /** Resolves when the agent has first been given the list of the team's tools. */
  toolsListed: Promise<void>;
  /**
   * Answers `POST ${url}/hooks/${name}` with JSON. `signal` aborts when the caller hangs up. While the window reloads,
   * callers find the port closed, and a request that arrives before this is called waits for it.
   */
  onHook(answer: (name: string, body: unknown, signal: AbortSignal) => unknown): void;

  /** What `remember` stored at earlier starts, such as the agent's session id. It is in the journal, so no secrets. */
  notes: Readonly<Record<string, string>>;
  remember(notes: Record<string, string>): Promise<void>;

  /**
   * True if the agent's pane survived a reload. The driver must then open no pane, and report what happened meanwhile.
   */
  isRunning: boolean;
  /** Runs the agent in a pane. When the pane ends, the member has stopped or failed. */
  openPane(program: Program): Promise<void>;
  pressEscape(): Promise<void>;
  /** For an agent with no interface of its own: opens a terminal that shows `said` and `did`. */
  showTranscript(): void;

  /** The agent can take mail, and is not in a turn. Until this or `working`, the member is starting. */
  ready(): void;
  /**
   * Reports a prompt that the user typed into the agent's own interface and that the agent accepted. Rely only on the
   * agent's statement of where a prompt came from, never on its text. Call this before reporting the turn that it
   * starts.
   */
  prompted(prompt: TypedPrompt): void;
  /**
   * Brings the agent's folder up to date for a turn that the user starts. The agent must not work until this resolves,
   * since a setup may run. Gives news that the model should read with the prompt, if there is any. Never rejects.
   */
  prepareTurn(): Promise<string | undefined>;
  /** It is in a turn, whether mail or the user started it. */
  working(activity?: string): void;
  /**
   * The agent is waiting for the user at `what`, such as "the trust dialog in its terminal". The next report ends the
   * wait.
   */
  waiting(what: string): void;
  /** Its turn has ended, with these last words. */
  idle(closingText: string): void;
  /** Its turn was ended by the user, in its own interface. */
  interrupted(): void;
  /** Its provider ended the turn for a rate limit or a spent quota. The team pauses, and the member keeps its task. */
  limited(reason: string): void;
  /** It cannot go on, as when it is not logged in. `error` names the cause and the next step. */
  failed(error: string): void;

  /** Charges its requests to the budget. `notes` are remembered in the same record. */
  used(usages: AgentUsage[], notes?: Record<string, string>): Promise<void>;
  /**
   * For an agent that can be made to wait between requests. Resolves to true when it may make the next request, and to
   * false if the wait is interrupted.
   */
  awaitNextStep(hungUp: AbortSignal): Promise<boolean>;
  /**
   * For an agent that cannot be made to wait: reports that its tools have run. If it may not continue, it is
   * interrupted and told later to continue.
   */
  stepEnded(): void;

  /** Text as it streams in. */
  said(text: string): void;
  /** A step that the agent has finished. */
  did(title: string, output: string, failed: boolean): void;
  /** Asks the user, in the team's queue of approvals. Gives false if they refuse or the turn ends first. */
  ask(
    request: { kind: 'command' | 'edit' } & Pick<ApprovalRequest, 'subject' | 'reason' | 'detail' | 'diff' | 'reach'>,
  ): Promise<boolean>;
}
