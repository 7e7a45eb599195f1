// One member's tools over MCP. The server keeps no session, so an agent can go on with a new one after a reload.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler, type NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { GatewayCaller, Printed } from '../engine/ports/gateway';
import type { Result } from '../team/model/refusal';

function printed(result: Result | Printed): Printed {
  if ('text' in result) return result;
  if (result.ok) return { text: JSON.stringify(result.value), failed: false };
  return { text: `${result.error.code}: ${result.error.message}`, failed: true };
}

function createServer(gatewayCaller: GatewayCaller): McpServer {
  const mcp = new McpServer({ name: 'muster', version: '1' });
  // The toolbox validates input and knows the synonyms, so the SDK's own tool registry is bypassed.
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', async () => ({
    tools: (await gatewayCaller.tools()).map((tool) => ({
      ...tool,
      inputSchema: { ...tool.inputSchema, type: 'object' as const },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const { text, failed } = printed(await gatewayCaller.call(params.name, params.arguments, mcpReq.signal));
    return { content: [{ type: 'text', text }], isError: failed };
  });
  return mcp;
}

export const mcpHandler = (gatewayCaller: GatewayCaller, maxRequestBodySize: number): NodeMcpRequestHandler =>
  toNodeHandler(
    createMcpHandler(() => createServer(gatewayCaller), { maxRequestBodySize }),
    { maxRequestBodySize },
  );

/** Serves MCP with the request's body as the server's standard input, and the response as its output. */
export function serveStreams(
  gatewayCaller: GatewayCaller,
  maxBufferSize: number,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  response.writeHead(200, { 'content-type': 'application/x-ndjson' }).flushHeaders();
  const transport = new StdioServerTransport(request, response, { maxBufferSize });
  // The response must end when the transport closes, as after a line that is too long. Otherwise the agent would wait
  // for ever.
  const close = transport.close.bind(transport);
  transport.close = () => close().finally(() => response.end());
  const server = serveStdio(() => createServer(gatewayCaller), { transport });
  response.on('close', () => void server.close());
}
