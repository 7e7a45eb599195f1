// The part of pi's extension API that Muster uses. The whole is in pi's docs/extensions.md.

interface Model {
  provider: string;
  id: string;
}

interface Dialogs {
  /** Returns `undefined` if the dialog is dismissed. */
  select: (
    title: string,
    options: string[],
    settings?: { signal?: AbortSignal; blockedKind?: 'permission' },
  ) => Promise<string | undefined>;
}

export interface Context {
  cwd: string;
  /** With no message, pi shows its usual one again. */
  ui: Dialogs & { setWorkingMessage(message?: string): void };
  model?: Model;
  modelRegistry: {
    hasConfiguredAuth(model: Model): boolean;
    getProviderAuth(provider: string): Promise<object | undefined>;
  };
  sessionManager: { getSessionId(): string };
  /** The current turn's signal. */
  signal?: AbortSignal;
  /** False in a turn, and also while pi summarises its conversation. */
  isIdle(): boolean;
  abort(): void;
}

export interface Reply {
  role: 'assistant';
  content: { type: string; text?: string }[];
  stopReason: string;
  errorMessage?: string;
}

type Message =
  | Reply
  | { role: 'user'; content: string | Reply['content'] }
  | { role: 'custom'; customType: string }
  | { role: 'system' | 'toolResult' };

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

export interface ToolInfo {
  name: string;
  namespace?: { name: string };
  annotations?: { readOnlyHint?: boolean };
}

/** pi uses "run" for what Muster calls a turn, and "turn" for one request with its tool calls. */
interface Events {
  session_start: unknown;
  session_shutdown: unknown;
  /** Before skills and templates are expanded. `source` is `interactive` for what comes from pi's own editor. */
  input: { text: string; source: string };
  /** A run that a custom message starts has no `prompt`. */
  before_agent_start: { prompt?: string; systemPromptOptions: { sections: Record<string, string> } };
  message_end: { message: Message };
  tool_execution_start: { toolCallId: string; toolName: string; args: unknown };
  tool_execution_end: { toolCallId: string };
  session_compact: { compactionEntry: unknown };
  turn_start: { turnIndex: number };
  turn_end: { outcome: 'completed' | 'aborted' | 'error' };
  agent_settled: { aborted: boolean };
  ui_prompt_start: { title?: string };
  ui_prompt_end: unknown;
}

export interface Block {
  block: true;
  reason: string;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handle: (event: Events[Name], context: Context) => unknown): void;
  /** A handler that throws blocks the call too. */
  on(name: 'tool_call', handle: (call: ToolCall, context: Context) => Promise<Block | undefined>): void;
  on(name: 'project_trust', handle: (event: unknown, context: { ui: Dialogs }) => { trusted: 'undecided' }): void;
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { triggerTurn: true; deliverAs: 'steer' },
  ): void;
  /** `timeout` is in seconds. */
  registerMcpServer(
    name: string,
    server: { url: string; headers: Record<string, string>; exposure: 'direct'; timeout: number },
  ): void;
  unregisterMcpServer(name: string): void;
  getAllTools(): ToolInfo[];
  getCommands(): { name: string }[];
}
