// The MCP server for an agent that does not support MCP over HTTP. It pipes its standard input and output to the
// gateway.
import { request } from 'node:http';
import { STDIO_ROUTE, STDIO_VARIABLES } from '../engine/ports/gateway-stdio';

function fail(why: string): void {
  console.error(`Muster's tools cannot be reached: ${why}`);
  process.exit(1);
}

const { [STDIO_VARIABLES.url]: url, [STDIO_VARIABLES.token]: token } = process.env;
if (url === undefined || token === undefined) fail('the agent has not passed on the variables that it was given.');
else {
  const headers = { authorization: `Bearer ${token}` };
  const toGateway = request(url + STDIO_ROUTE, { method: 'POST', headers, agent: false }, (fromGateway) => {
    if (fromGateway.statusCode !== 200) fail(`the gateway answered with status ${fromGateway.statusCode ?? 0}.`);
    fromGateway.on('close', () => process.stdout.write('', () => process.exit(0))).pipe(process.stdout);
  });
  toGateway.on('error', ({ message }) => fail(message)).flushHeaders();
  process.stdin.pipe(toGateway);
}
