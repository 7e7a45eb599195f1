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

export interface ContributedTool {
  tool: Tool;
  /** What the user must agree to before this call, if anything. */
  consequence: (input: unknown) => string | undefined;
}

export const contributedTools = (tools: Tool[]): ContributedTool[] =>
  tools
    .filter(({ audience }) => audience !== 'session' && audience !== 'subagent')
    .map((tool) => ({
      tool,
      consequence(input) {
        if (tool.reads || HARMLESS[tool.name]?.safeParse(input).success) return undefined;
        if (STOPS.includes(tool.name)) return 'This stops work that may be under way.';
        return 'This can set members to work. Each of their model requests may be billed.';
      },
    }));
