// One member's tools over MCP. The server keeps no session, so an agent can go on with a new one after a reload.
import { toNodeHandler, type NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { GatewayCaller } from '../engine/ports/gateway';

export function mcpHandler(gatewayCaller: GatewayCaller, maxRequestBodySize: number): NodeMcpRequestHandler {
  function createServer(): McpServer {
    const mcp = new McpServer({ name: 'muster', version: '1' });
    // The toolbox validates input and knows the synonyms, so the SDK's own tool registry is passed by.
    const { server } = mcp;
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', async () => ({
      tools: (await gatewayCaller.tools()).map((tool) => ({
        ...tool,
        inputSchema: { ...tool.inputSchema, type: 'object' as const },
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const result = await gatewayCaller.call(params.name, params.arguments, mcpReq.signal);
      const text = result.ok ? JSON.stringify(result.value) : `${result.error.code}: ${result.error.message}`;
      return { content: [{ type: 'text', text }], isError: !result.ok };
    });
    return mcp;
  }
  return toNodeHandler(createMcpHandler(createServer, { maxRequestBodySize }), { maxRequestBodySize });
}
