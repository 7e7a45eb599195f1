// The API that Muster exports to other extensions. Copy this file into yours: it needs no other.
//
//   const muster = await vscode.extensions.getExtension<MusterApi>('muster.muster')?.activate();

export interface MusterApi {
  readonly version: 1;
  /** Calls a team or subagent tool by name. It never rejects. */
  callTool: CallTool;
  /** Starts a team that you lead. It makes no request for a lead, and you may have any number of them. */
  createTeam(options: TeamOptions): Promise<TeamHandle>;
  /**
   * Starts a team in which each of 2 to 4 members attempts the whole goal alone. Muster checks them, has a judge compare
   * those that pass, and merges one, for the user to apply. `waitAll` resolves when that is done.
   */
  startAttempts(options: AttemptsOptions): Promise<TeamHandle>;
  /** The workspace's teams, newest first, whoever started them. */
  teams(options?: { archived?: boolean }): Promise<TeamHandle[]>;
  /** Fires after a change to a team is durable, and when a team is opened or deleted. */
  onDidChange(listener: (change: { team: string }) => void): Disposable;
  /** Gives model sessions more tools, from their next request on. Throws if a name is taken or not valid. */
  registerMemberTools(tools: MemberTool[]): Disposable;
  /** Adds a place where members can run, as `host` in a spawn. Throws if the name is taken or not valid. */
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
  /** A team's id. The default is the live team that `callTool` last created, else the selected one. */
  team?: string;
  /** A member's name or `user`. The default is `lead`. */
  as?: string;
  signal?: AbortSignal;
}

/** Every method rejects with a `MusterError` when it is refused. */
export interface TeamHandle {
  readonly id: string;
  info(): Promise<Team>;
  members(): Promise<Member[]>;
  /** The independent review of the team's change as it is now, if it has had one. A team that you lead has none. */
  review(): Promise<Review | undefined>;
  spawn(member: MemberOptions): Promise<Member>;
  /** Adds a task that starts by itself once it is unblocked and the member is free. */
  assign(member: string, description: string, options?: { blockedBy?: string[] }): Promise<Task>;
  broadcast(content: string, options?: Omit<SendOptions, 'replyTo'>): Promise<Message[]>;
  /** Resolves with the members once none of them is in a turn, and the team is not paused. */
  waitAll(options?: WaitOptions): Promise<{ timedOut: boolean; members: Member[] }>;
  pause(): Promise<void>;
  /** Refused with `LIMIT` while a budget is spent: only the user can raise it. */
  resume(): Promise<void>;
  /** Stops everyone and archives the team. */
  dissolve(): Promise<void>;

  readonly tasks: {
    add(task: TaskOptions): Promise<Task>;
    get(id: string): Promise<Task>;
    /** False, not an error, when the task is taken, blocked or finished. */
    claim(id: string, options?: Acting): Promise<boolean>;
    complete(id: string, result?: string, options?: Acting): Promise<Task>;
    /** The ready tasks that anyone may claim. */
    available(): Promise<Task[]>;
  };

  /** `attempt` is a number from 1, or the name of its member. */
  readonly attempts: {
    /** Empty unless the team was started with several attempts. */
    list(): Promise<Attempt[]>;
    /** Its change, as a patch. */
    diff(attempt: number | string): Promise<string>;
    /** Merges it in the place of the chosen one. Refused with `BLOCKED` while that is applied. */
    take(attempt: number | string): Promise<void>;
  };

  readonly messages: {
    send(recipient: string, content: string, options?: SendOptions): Promise<Message>;
    /**
     * Drains the unread mail of an outside lead or of `user`, oldest first. With `timeoutMs` it waits that long for the
     * first message. A hosted member's mail is only looked at: it stays for that member's session.
     */
    receive(options?: Acting & WaitOptions): Promise<Message[]>;
  };
}

export interface MemberTool {
  /** Letters, digits, `_` and `-`. */
  name: string;
  description: string;
  /** A JSON Schema of type `object`. Input is checked against it before `run`. */
  inputSchema: Record<string, unknown>;
  /** Set this if the tool changes nothing. Members that are read-only or in plan mode get only such tools. */
  readOnly?: boolean;
  /** The default is every model session, subagents included. Throwing means no. */
  offeredTo?(member: { team: string; name: string; role?: string }): boolean;
  /** The model gets the value as text or JSON, or the error's message. A call that a crash cut off is not made again. */
  run(input: unknown, call: { team: string; member: string; signal: AbortSignal }): unknown;
}

/** One kind of agent. Muster handles its members' mail, turns, tasks and budget. */
export interface AgentHost {
  /** For people. */
  title: string;
  /** A quick look, for the lists of hosts that the lead and the user see. */
  isInstalled(): boolean;
  /** Asked before every spawn, and by Check Setup. `problem` names the cause and what to do. */
  check(): Promise<{ ready: true; version?: string } | { ready: false; problem: string }>;
  /** Throw for a member that you cannot run as asked, such as a read-only one that you cannot restrict. */
  admit(member: AgentSeat['member']): { thinkingApplied: boolean };
  /** Start the agent, or resume it after a restart. Then call `seat.ready()`. A rejection fails the member. */
  start(seat: AgentSeat): Promise<AgentSession>;
}

export interface AgentSession {
  /** Whether the agent takes mail in the middle of a turn. */
  steers: boolean;
  /** Resolve once the agent has the text, and call `seat.idle` when it has dealt with it. One delivery runs at a time. */
  deliver(text: string, signal: AbortSignal): Promise<void>;
  /** End the agent's turn, and resolve when it has ended. */
  interrupt(): Promise<void>;
  /** The member has stopped, or the window is closing. */
  dispose(): void;
}

export interface AgentSeat {
  member: { name: string; model?: string; thinking?: Thinking; readOnly?: boolean };
  cwd: string;
  /** Variables for the agent and its commands, such as `MUSTER_PORT`. */
  env: Record<string, string>;
  /** The user's `muster.permissions`, which your host must keep to. */
  permissions: 'ask' | 'edit' | 'auto';
  /** The member's role and how to work in the team. */
  prompt: string;
  /** A private folder for this member, kept across restarts. */
  folder: string;
  /** The team's tools, as an MCP server at `${url}/mcp`, with `Authorization: Bearer ${token}`. */
  gateway: { url: string; token: string };
  /** Resolves when the agent has first been given the list of the team's tools. */
  toolsListed: Promise<void>;
  /** Answers your agent's `POST ${url}/hooks/${name}` with JSON. */
  onHook(answer: (name: string, body: unknown, signal: AbortSignal) => unknown): void;
  /** What `remember` stored at earlier starts. It is in the journal, so keep secrets out. */
  notes: Readonly<Record<string, string>>;
  remember(notes: Record<string, string>): Promise<void>;

  /** True if the pane has lived through a reload: open no other. */
  isRunning: boolean;
  /** Runs a program in a terminal, where `muster.terminal` says. When it ends, the member has stopped or failed. */
  openPane(program: { command: string; args: string[]; env: Record<string, string> }): Promise<void>;
  /** Instead of a pane: a terminal that shows `said` and `did`. */
  showTranscript(): void;

  ready(): void;
  working(activity?: string): void;
  /** It needs the user, as at "the trust dialog in its terminal". */
  waiting(what: string): void;
  idle(closingText: string): void;
  /** The user ended its turn, in its own interface. */
  interrupted(): void;
  /** A rate limit or a spent quota ended its turn. The team pauses, and the member keeps its task. */
  limited(reason: string): void;
  failed(error: string): void;
  said(text: string): void;
  did(title: string, output: string, failed: boolean): void;
  /** Puts a request in the user's queue of approvals. False if it is refused, or the turn ends first. */
  ask(request: { kind: 'command' | 'edit'; subject: string; reason: string; detail?: string }): Promise<boolean>;
}

export interface Review {
  status: 'reviewing' | 'passed' | 'blocked' | 'not-reviewed';
  /** A sentence or two, with the cause if there is no verdict. */
  summary: string;
  /** Those that the verdicts are about: one for the whole change, or one for each task. */
  commits: string[];
  requirements: { text: string; met: boolean; evidence: string }[];
  /** A requirement that is not met is a blocking finding too. `path` is from the top of the repository. */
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
  /** How many, or where each is to run. */
  attempts: number | Pick<MemberOptions, 'host' | 'model' | 'thinking'>[];
  /** For the attempts that name none, and for the judge unless `muster.reviewModel` is set. */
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
  /** It only reads until its plan is approved. For model sessions. */
  planModeRequired?: boolean;
}

export interface TaskOptions {
  subject: string;
  description?: string;
  blockedBy?: string[];
  writeScopes?: string[];
  /** False merges its work without the check, as for tests that come before their code. */
  check?: boolean;
  /** A member, or `anyone` for the first free teammate. Without one, the task waits to be claimed. */
  owner?: string;
}

export interface Acting {
  /** A member's name or `user`. The default is `lead`. */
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
  /** `outside` for a lead that Muster does not run. */
  host: string;
  /** `provider/id` */
  model?: string;
  thinking?: Thinking;
  thinkingApplied?: boolean;
  status: 'starting' | 'working' | 'waiting' | 'idle' | 'failed' | 'stopped';
  /** Display text: what it is doing, or waiting for. */
  activity?: string;
  /** The id of the task that it has started. */
  task?: string;
  unread: number;
  /** The start of its last closing text. */
  result?: string;
  error?: string;
  /** Set for a subagent. */
  parent?: string;
  /** It is in plan mode, and no plan of its own has been approved. */
  planning?: true;
  /** What its role file asks for, and Muster cannot apply. */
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
  /** Present if its work merges without the check. */
  check?: false;
  /** What the merge queue last said of its work. */
  verdict?: Verdict;
}

export interface Attempt {
  number: number;
  member: string;
  task: string;
  host: string;
  model?: string;
  /** `passed` waits for the others. `dropped` has failed, stalled or changed nothing. */
  status: 'working' | 'checking' | 'passed' | 'chosen' | 'not-chosen' | 'dropped';
  /** Of the check. */
  verdict?: Verdict;
  /** What the judge said of it. */
  assessment?: string;
  /** Why it was chosen or dropped. */
  reason?: string;
  hasChange: boolean;
  /** `cost` is in US dollars. It lacks the requests that are `unpriced`, and the turns of agents that are `unmetered`. */
  spend: { requests: number; tokens: number; cost: number; unpriced: number; unmetered: number };
}

export interface Verdict {
  outcome: 'passed' | 'flaky' | 'unchecked' | 'accepted' | 'failed' | 'conflict';
  summary: string;
  /** What a failing command printed. */
  output?: string;
  /** Sentences on changes that may weaken the check, such as a deleted or skipped test. */
  flags?: string[];
  /** The tests that fail without this work too, if no other does. */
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
  /** ISO 8601 */
  sentAt: string;
}

/** Tools and models are as the file names them. */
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

/** What each tool gives. Their inputs are in docs/reference/tools.md. */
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
  /** The cause is a bug of Muster's own, whatever the code says. Its stack is in Muster's log. */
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
