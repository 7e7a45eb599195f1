// Stand-ins that speak JSON-RPC on their standard input and output. Each is `{ command, args }`.

/** Answers requests by their method. A result of `null` is never sent. */
export const answering = (results) => ({
  command: 'node',
  args: [
    '-e',
    `require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const result = ${JSON.stringify(results)}[method];
      const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
      if (id !== undefined && result !== null) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
    })`,
  ],
});

/** An MCP server of the user's own, with the one tool `ping`. */
export const ownServer = answering({
  initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'own', version: '1' } },
  'tools/list': { tools: [{ name: 'ping', description: 'Pings.', inputSchema: { type: 'object', properties: {} } }] },
});
