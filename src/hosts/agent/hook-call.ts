// Lets one of Muster's programs, running inside or beside an agent, call one of its driver's hooks at the gateway.
import { request, type IncomingMessage } from 'node:http';
import type { AgentSeat } from '../../engine/ports/agent';

/** This does not use `fetch`, which may go through the user's proxy, and gives up after some minutes of silence. */
export const callHook = (
  { url, token }: AgentSeat['gateway'],
  name: string,
  body: object,
  signal?: AbortSignal,
): Promise<IncomingMessage> =>
  new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    request(`${url}/hooks/${name}`, { method: 'POST', headers, agent: false, signal }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
