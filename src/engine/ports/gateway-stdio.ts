// How the program `mcp-stdio` reaches the gateway, for the host that has an agent run it.

/** One request, whose body and answer are the two directions of MCP's stdio transport. */
export const STDIO_ROUTE = '/mcp/stdio';

export const STDIO_VARIABLES = { url: 'MUSTER_GATEWAY_URL', token: 'MUSTER_GATEWAY_TOKEN' } as const;
