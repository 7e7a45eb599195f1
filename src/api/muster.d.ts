// The API that Muster exports to other extensions. Copy this file into yours: it needs no other.
//
//   const muster = await vscode.extensions.getExtension<MusterApi>('muster.muster')?.activate();

export interface MusterApi {
  readonly version: 1;
  /** Calls a team or subagent tool by name. It never rejects: a failure is a result with `ok: false`. */
  callTool: CallTool;
  /**
   * Starts a team that your code leads, so Muster makes no model requests for a lead. You may have any number of such
   * teams.
   */
  createTeam(options: TeamOptions): Promise<TeamHandle>;
  /**
   * Starts a team in which each of 2 to 4 members attempts the whole goal alone. Muster runs the check on each attempt,
   * has a model (the judge) compare those that pass, and merges one for the user to apply. The team's `waitAll`
   * resolves when that is done.
   */
  startAttempts(options: AttemptsOptions): Promise<TeamHandle>;
  /** The workspace's teams, newest first, whoever started them. */
  teams(options?: { archived?: boolean }): Promise<TeamHandle[]>;
  /** Fires after a change to a team has been written to disk, and when a team is opened or deleted. */
  onDidChange(listener: (change: { team: string }) => void): Disposable;
  /**
   * Adds tools for model sessions, which are the members whose model Muster calls itself. They get the tools from their
   * next request on. Throws if a name is taken or not valid.
   */
  registerMemberTools(tools: MemberTool[]): Disposable;
  /**
   * Adds a kind of agent that members can run on. Use `name` as a member's `host`. Throws if the name is taken or not
   * valid.
   */
  registerHost(name: string, host: AgentHost): Disposable;
}

export interface CallTool {
  <Name extends keyof ToolValues>(
    name: Name,
    input?: unknown,
    options?: CallOptions,
  ): Promise<Result<ToolValues[Name]>>;
  (name: string, input?: unknown, options?: CallOptions): Promise<Result>;
}

export interface CallOptions {
  /**
   * A team's id. The default is the unarchived team that `callTool` last created, or else the team that the user has
   * selected.
   */
  team?: string;
  /** Who the call is made as: a member's name or `user`. The default is `lead`. */
  as?: string;
  signal?: AbortSignal;
}

/** One team. Every method rejects with a `MusterError` when Muster refuses the action. */
export interface TeamHandle {
  readonly id: string;
  info(): Promise<Team>;
  members(): Promise<Member[]>;
  /**
   * Returns the independent review of the team's current change, if there is one. A team that you lead is not reviewed.
   */
  review(): Promise<Review | undefined>;
  spawn(member: MemberOptions): Promise<Member>;
  /** Adds a task that starts by itself once it is unblocked and the member is free. */
  assign(member: string, description: string, options?: { blockedBy?: string[] }): Promise<Task>;
  broadcast(content: string, options?: Omit<SendOptions, 'replyTo'>): Promise<Message[]>;
  /** Resolves with the members once none of them is in a turn, and the team is not paused. */
  waitAll(options?: WaitOptions): Promise<{ timedOut: boolean; members: Member[] }>;
  pause(): Promise<void>;
  /** Rejects with `LIMIT` while a budget is spent, because only the user can raise a budget. */
  resume(): Promise<void>;
  /** Stops everyone and archives the team. */
  dissolve(): Promise<void>;

  readonly tasks: {
    add(task: TaskOptions): Promise<Task>;
    get(id: string): Promise<Task>;
    /** Resolves with false, and does not reject, if the task is already claimed, blocked or finished. */
    claim(id: string, options?: Acting): Promise<boolean>;
    complete(id: string, result?: string, options?: Acting): Promise<Task>;
    /** The ready tasks that anyone may claim. */
    available(): Promise<Task[]>;
  };

  /** In these methods, `attempt` is the attempt's number, counted from 1, or the name of its member. */
  readonly attempts: {
    /** The list is empty unless the team was started with several attempts. */
    list(): Promise<Attempt[]>;
    /** Returns the attempt's change as a patch. */
    diff(attempt: number | string): Promise<string>;
    /**
     * Merges this attempt instead of the chosen one. Rejects with `BLOCKED` while the chosen one is applied to the
     * user's files.
     */
    take(attempt: number | string): Promise<void>;
  };

  readonly messages: {
    send(recipient: string, content: string, options?: SendOptions): Promise<Message>;
    /**
     * Returns unread messages, oldest first. With `timeoutMs`, it waits up to that long for the first one. The messages
     * of `user`, and of a lead that Muster does not run, are marked as read. Those of a member that Muster runs stay
     * unread, so that the member still gets them.
     */
    receive(options?: Acting & WaitOptions): Promise<Message[]>;
  };
}

export interface MemberTool {
  /** 1 to 64 letters, digits, `_` or `-`. */
  name: string;
  description: string;
  /** A JSON Schema of type `object`. Input is checked against it before `run`. */
  inputSchema: Record<string, unknown>;
  /** Set this if the tool changes nothing. Members that are read-only or in plan mode get only such tools. */
  readOnly?: boolean;
  /**
   * Decides whether a member gets the tool. By default every model session does, subagents included. Throwing counts as
   * false.
   */
  offeredTo?(member: { team: string; name: string; role?: string }): boolean;
  /**
   * The model gets the returned value as text or JSON, or the message of a thrown error. If a crash interrupts a call,
   * Muster does not repeat it.
   */
  run(input: unknown, call: { team: string; member: string; signal: AbortSignal }): unknown;
}

/** One kind of agent. For the members that run on it, Muster handles messages, turns, tasks and the budget. */
export interface AgentHost {
  /** The name that is shown to users. */
  title: string;
  /** Decides whether the host is listed to the lead and the user. It should be quick. */
  isInstalled(): boolean;
  /** Called before every spawn, and by "Muster: Check Setup". `problem` should name the cause and say what to do. */
  check(): Promise<{ ready: true; version?: string } | { ready: false; problem: string }>;
  /**
   * Throw if you cannot run the member as asked, for example a read-only member that you cannot restrict. Otherwise
   * return whether you apply its thinking level.
   */
  admit(member: AgentSeat['member']): { thinkingApplied: boolean };
  /** Start the agent, or resume it after a restart, and then call `seat.ready()`. If this rejects, the member fails. */
  start(seat: AgentSeat): Promise<AgentSession>;
}

export interface AgentSession {
  /** Whether the agent accepts messages in the middle of a turn. */
  steers: boolean;
  /**
   * Pass the text to the agent, and resolve once the agent has it. Call `seat.idle` when the agent has finished working
   * on it. Muster makes one delivery at a time.
   */
  deliver(text: string, signal: AbortSignal): Promise<void>;
  /** End the agent's turn, and resolve when it has ended. */
  interrupt(): Promise<void>;
  /** Called when the member has stopped or the window is closing. */
  dispose(): void;
}

export interface AgentSeat {
  member: { name: string; model?: string; thinking?: Thinking; readOnly?: boolean };
  cwd: string;
  /** Environment variables for the agent and its commands, such as `MUSTER_PORT`. */
  env: Record<string, string>;
  /** The user's `muster.permissions`, which your host must enforce. */
  permissions: 'ask' | 'edit' | 'auto';
  /** Instructions for the agent, which give the member's role and say how to work in the team. */
  prompt: string;
  /** A private folder for this member, kept across restarts. */
  folder: string;
  /** The team's tools are served as an MCP server at `${url}/mcp`. Send the header `Authorization: Bearer ${token}`. */
  gateway: { url: string; token: string };
  /** Resolves when the agent has fetched the list of the team's tools for the first time. */
  toolsListed: Promise<void>;
  /**
   * Sets the handler for your agent's `POST ${url}/hooks/${name}` requests. The value that it returns is sent back as
   * JSON.
   */
  onHook(answer: (name: string, body: unknown, signal: AbortSignal) => unknown): void;
  /**
   * What `remember` stored when the agent ran before. Notes are saved in the team's journal, so do not put secrets in
   * them.
   */
  notes: Readonly<Record<string, string>>;
  remember(notes: Record<string, string>): Promise<void>;

  /**
   * True if the agent's terminal is still running from before a window reload. Do not open another one in that case.
   */
  isRunning: boolean;
  /**
   * Runs a program in a terminal, in the place that `muster.terminal` names. When the program ends, the member stops or
   * fails.
   */
  openPane(program: { command: string; args: string[]; env: Record<string, string> }): Promise<void>;
  /** Use this instead of `openPane` to open a terminal that shows what you report through `said` and `did`. */
  showTranscript(): void;

  ready(): void;
  working(activity?: string): void;
  /**
   * Reports that the agent is waiting for the user. `what` follows "waiting for", as in "the trust dialog in its
   * terminal".
   */
  waiting(what: string): void;
  idle(closingText: string): void;
  /** Reports that the user interrupted the turn in the agent's own interface. */
  interrupted(): void;
  /** Reports that a rate limit or a spent quota ended the turn. The team pauses, and the member keeps its task. */
  limited(reason: string): void;
  failed(error: string): void;
  said(text: string): void;
  did(title: string, output: string, failed: boolean): void;
  /** Asks the user for an approval. Resolves with false if the user refuses, or if the turn ends first. */
  ask(request: { kind: 'command' | 'edit'; subject: string; reason: string; detail?: string }): Promise<boolean>;
}

export interface Review {
  status: 'reviewing' | 'passed' | 'blocked' | 'not-reviewed';
  /** A sentence or two about the result. If there is no verdict, it says why. */
  summary: string;
  /** The commits that were reviewed: one for the whole change, or one for each task. */
  commits: string[];
  requirements: { text: string; met: boolean; evidence: string }[];
  /** Each unmet requirement also appears here as a blocking finding. `path` is relative to the repository's root. */
  findings: { text: string; blocking: boolean; path?: string; line?: number; task?: string }[];
}

export interface TeamOptions {
  name: string;
  description?: string;
  defaultModel?: string;
  /** A team template's name. */
  template?: string;
  members?: MemberOptions[];
}

export interface AttemptsOptions {
  goal: string;
  /** The number of attempts, or the host, model and thinking level of each one. */
  attempts: number | Pick<MemberOptions, 'host' | 'model' | 'thinking'>[];
  /** The model for the attempts that name none. The judge uses it too, unless `muster.reviewModel` is set. */
  model?: string;
}

export interface MemberOptions {
  name: string;
  /** A first message, which starts its work. */
  prompt?: string;
  role?: string;
  description?: string;
  instructions?: string;
  model?: string;
  thinking?: Thinking;
  host?: string;
  cwd?: string;
  readOnly?: boolean;
  /** The member can only read until its plan is approved. Only model sessions support this. */
  planModeRequired?: boolean;
}

export interface TaskOptions {
  subject: string;
  description?: string;
  blockedBy?: string[];
  writeScopes?: string[];
  /**
   * Set this to false to merge the task's work without the check, for example for tests that are written before their
   * code.
   */
  check?: boolean;
  /** A member, or `anyone` for the first free teammate. Without one, the task waits to be claimed. */
  owner?: string;
}

export interface Acting {
  /** Who the call is made as: a member's name or `user`. The default is `lead`. */
  as?: string;
}

export interface SendOptions extends Acting {
  delivery?: Delivery;
  subject?: string;
  replyTo?: string;
}

export interface WaitOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Disposable {
  dispose(): void;
}

export type Delivery = 'wakeup' | 'quiet';
export type Thinking = 'off' | 'minimal' | 'low' | 'medium' | 'high';
export type JobStatus = 'running' | 'completed' | 'failed' | 'killed';

export interface Team {
  id: string;
  name: string;
  description?: string;
  defaultModel?: string;
  status: 'active' | 'paused' | 'archived';
}

export interface Member {
  name: string;
  role?: string;
  description?: string;
  /** The name of the member's host, or `outside` for a lead that Muster does not run. */
  host: string;
  /** The model, as `provider/id`. */
  model?: string;
  thinking?: Thinking;
  thinkingApplied?: boolean;
  status: 'starting' | 'working' | 'waiting' | 'idle' | 'failed' | 'stopped';
  /** Text for display, which says what the member is doing or waiting for. */
  activity?: string;
  /** The id of the task that the member has started. */
  task?: string;
  unread: number;
  /** The beginning of the text with which the member ended its last turn. */
  result?: string;
  error?: string;
  /** For a subagent, the name of the member that started it. */
  parent?: string;
  /** Set while the member is in plan mode and has no approved plan. */
  planning?: true;
  /** What the member's role file asks for that Muster cannot apply. */
  notApplied?: string[];
}

export interface Task {
  id: string;
  revision: number;
  subject: string;
  description: string;
  status: 'pending' | 'in_progress' | 'verifying' | 'completed' | 'deleted';
  owner?: string;
  createdBy: string;
  blockedBy: string[];
  writeScopes: string[];
  ready: boolean;
  warnings: string[];
  result?: string;
  /** Present if the task's work is merged without the check. */
  check?: false;
  /** The result of the latest try to check and merge the task's work. */
  verdict?: Verdict;
}

export interface Attempt {
  number: number;
  member: string;
  task: string;
  host: string;
  model?: string;
  /**
   * `passed` means that it passed the check and waits for the other attempts. `dropped` means that it failed, stalled
   * or changed nothing.
   */
  status: 'working' | 'checking' | 'passed' | 'chosen' | 'not-chosen' | 'dropped';
  /** The result of the check. */
  verdict?: Verdict;
  /** What the judge said about this attempt. */
  assessment?: string;
  /** Why it was chosen or dropped. */
  reason?: string;
  hasChange: boolean;
  /**
   * `cost` is in US dollars. It leaves out the `unpriced` requests, whose price is unknown, and the `unmetered` turns,
   * for which an agent reported no usage.
   */
  spend: { requests: number; tokens: number; cost: number; unpriced: number; unmetered: number };
}

export interface Verdict {
  outcome: 'passed' | 'flaky' | 'unchecked' | 'accepted' | 'failed' | 'conflict';
  summary: string;
  /** What a failing command printed. */
  output?: string;
  /** Warnings about changes that may weaken the check, such as a deleted or skipped test. */
  flags?: string[];
  /** The failing tests, if all of them also fail without this work. */
  oldFailures?: string[];
}

export interface Message {
  id: string;
  /** A member, `user`, or `muster` for Muster's own notices. */
  from: string;
  to: string;
  subject?: string;
  content: string;
  delivery: Delivery;
  replyTo?: string;
  state: 'queued' | 'delivered' | 'seen';
  /** The time in ISO 8601 format. */
  sentAt: string;
}

/** A role file. Tools and models have the names that the file uses for them. */
export interface Role {
  file: string;
  name: string;
  description?: string;
  tools?: string[];
  disallowedTools?: string[];
  models?: string[];
  thinking?: Thinking;
}

export interface Template {
  name: string;
  description?: string;
  members: string[];
}

/** What each tool returns. Their inputs are described in docs/reference/tools.md. */
export interface ToolValues {
  team_create: { team: Team; members: Member[] };
  spawn_teammate: { member: Member };
  list_teammates: { members: Member[]; tasks: Task[] };
  process_shutdown_approved: { member: Member };
  submit_plan: { member: Member };
  evaluate_plan: { member: Member };
  team_shutdown: { team: Team };
  list_roles: {
    roles: Role[];
    templates: Template[];
    shippedTemplates: Template[];
    problems: { file: string; cause: string }[];
  };
  resolve_model: { model: string; alternatives: string[] };
  assign_task: { task: Task };
  team_task_create: { task: Task };
  team_task_get: { task: Task };
  team_task_list: { tasks: Task[]; nextCursor?: string };
  team_task_update: { task: Task };
  send_message: { message: Message; note?: string };
  broadcast_message: { messages: Message[] };
  followup_task: { message: Message; note?: string };
  read_inbox: { messages: Message[]; nextCursor?: string };
  read_goal: { goal: string; attachments: { name: string; content: string }[]; report?: string };
  interrupt_agent: { previousStatus: Member['status'] };
  wait_agent: { timedOut: boolean; noProgress: boolean; changes: { kind: 'mail' | 'task' | 'member'; id: string }[] };
  subagent: { subagentId: string; jobId?: string; output?: string };
  subagent_fork: { jobId?: string; output?: string };
  job_output: { status: JobStatus; output?: string };
  job_kill: { status: JobStatus };
  list_agents: { agents: (Member & { jobId?: string })[] };
  report: { message: Message };
}

export type Result<T = unknown> =
  { ok: true; value: T } | { ok: false; error: { code: ErrorCode; message: string; internal?: true } };

export interface MusterError extends Error {
  code: ErrorCode;
  /** Set if the cause is a bug in Muster, whatever `code` says. The stack trace is in Muster's log. */
  internal?: true;
}

export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNKNOWN_TOOL'
  | 'NO_TEAM'
  | 'TEAM_ACTIVE'
  | 'NAME_TAKEN'
  | 'NOT_FOUND'
  | 'NOT_ALLOWED'
  | 'LIMIT'
  | 'STALE_REVISION'
  | 'ALREADY_CLAIMED'
  | 'BLOCKED'
  | 'INVALID_TRANSITION'
  | 'DEPENDENCY_CYCLE'
  | 'HAS_DEPENDENTS'
  | 'MODEL_UNAVAILABLE'
  | 'HOST_UNAVAILABLE'
  | 'CANCELLED'
  | 'READ_ONLY'
  | 'STORAGE';
