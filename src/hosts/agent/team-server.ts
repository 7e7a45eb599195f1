// The name and settings of the gateway as one of an agent's MCP servers.

export const TEAM_SERVER = 'muster';

/** What Claude Code and pi put before the name of each of its tools. */
export const TEAM_TOOL_PREFIX = `mcp__${TEAM_SERVER}__`;

/** Longer than the longest `wait_agent`, which is an hour. */
export const TOOL_TIMEOUT_S = 3700;

export const plainToolName = (name: string): string =>
  name.startsWith(TEAM_TOOL_PREFIX) ? name.slice(TEAM_TOOL_PREFIX.length) : name;
