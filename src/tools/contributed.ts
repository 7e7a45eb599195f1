// Which tools the editor lists to other agents, and which of their calls the user confirms.
import * as z from 'zod';
import type { Tool } from './tool';

export const TOOL_PREFIX = 'muster_';

const STOPS = ['interrupt_agent', 'process_shutdown_approved', 'team_shutdown', 'job_kill'];

/** Calls that start no turn, although their tool can. */
const HARMLESS: Partial<Record<string, z.ZodType>> = {
  wait_agent: z.unknown(),
  send_message: z.object({ delivery: z.literal('quiet') }),
  broadcast_message: z.object({ delivery: z.literal('quiet') }),
  team_task_create: z.object({ owner: z.null().optional() }),
};

/** Nothing wakes an agent in Chat, so it needs other advice than a member does. */
const DESCRIPTIONS: Partial<Record<string, string>> = {
  wait_agent:
    'Waits until you have mail, a task changes or a member comes to rest. noProgress means that nobody is working. Nothing wakes you: while the team works, call this and then muster_read_inbox.',
  read_inbox: "Reads your mail, oldest first, or a member's. Reports reach you only this way.",
  subagent:
    'Hands work to a helper with its own context. By default it runs in the background: get its result with muster_job_output. Continue it later with muster_send_message.',
};

export interface ContributedTool {
  tool: Tool;
  description: string;
  /** What the user must agree to before this call, if anything. */
  consequence: (input: unknown) => string | undefined;
}

export const contributedTools = (tools: Tool[]): ContributedTool[] =>
  tools
    .filter(({ audience }) => !['session', 'subagent', 'planner'].includes(audience))
    .map((tool) => ({
      tool,
      description: `For leading a Muster team of coding agents. ${DESCRIPTIONS[tool.name] ?? tool.description}`,
      consequence(input) {
        if (tool.reads || HARMLESS[tool.name]?.safeParse(input).success) return undefined;
        if (STOPS.includes(tool.name)) return 'This stops work that may be under way.';
        return 'This can set members to work. Each of their model requests may be billed.';
      },
    }));
