// Describes the team's tools as one of a session's MCP servers. Every agent must support stdio, but HTTP is optional.
import type { McpServer } from '@agentclientprotocol/sdk';
import type { AgentSeat } from '../../engine/ports/agent';
import { STDIO_VARIABLES } from '../../engine/ports/gateway-stdio';
import { ownProgram, type Runtime } from '../agent/cli';
import { TEAM_SERVER } from '../agent/team-server';

export function teamServer({ url, token }: AgentSeat['gateway'], runtime: Runtime, takesHttp: boolean): McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  if (takesHttp) return { type: 'http', name: TEAM_SERVER, url: `${url}/mcp`, headers };
  const { command, args, env } = ownProgram(runtime, 'mcp-stdio');
  const variables = { ...env, [STDIO_VARIABLES.url]: url, [STDIO_VARIABLES.token]: token };
  return { name: TEAM_SERVER, command, args, env: Object.entries(variables).map(([name, value]) => ({ name, value })) };
}
