// Which tools the editor lists to other agents, and which of their calls the user confirms.
import type { Tool } from './tool';

export const TOOL_PREFIX = 'muster_';

export interface ContributedTool {
  tool: Tool;
  description: string;
  /** What the user must agree to before this call, if anything. */
  consequence: (input: unknown) => string | undefined;
}

function consequenceOf({ effect, inChat }: Tool, input: unknown): string | undefined {
  if (effect === 'reads-team' || effect === 'waits' || inChat?.startsNoTurn?.safeParse(input).success) return undefined;
  if (effect === 'stops-work') return 'This stops work that may be under way.';
  return 'This can make members start working. Each of their model requests may be billed.';
}

export const contributedTools = (tools: Tool[]): ContributedTool[] =>
  tools
    .filter(({ audience }) => !['session', 'subagent', 'planner'].includes(audience))
    .map((tool) => ({
      tool,
      description: `For leading a Muster team of coding agents. ${tool.inChat?.description ?? tool.description}`,
      consequence: (input) => consequenceOf(tool, input),
    }));
