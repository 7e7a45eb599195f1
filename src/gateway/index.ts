import type { Gateway } from '../engine/ports/gateway';

/** The server and the MCP libraries load with the first agent. */
export function createGateway(onError: (error: Error) => void): Gateway {
  let loading: Promise<Gateway> | undefined;
  return {
    async register(request) {
      loading ??= import('./server.lazy').then(({ serveGateway }) => serveGateway(onError));
      return (await loading).register(request);
    },
  };
}
