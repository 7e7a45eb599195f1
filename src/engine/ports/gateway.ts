// How agents outside the extension host reach their team.
import type { ToolSpec } from '../../models/port';
import type { Result } from '../../team/model/refusal';

/** A result that a model is to read as it is, and not as JSON. */
export interface Printed {
  text: string;
  failed: boolean;
}

/** What the holder of one token may do. Each `signal` aborts when the caller hangs up. */
export interface GatewayCaller {
  tools(): Promise<ToolSpec[]>;
  call(name: string, input: unknown, signal: AbortSignal): Promise<Result | Printed>;
  hook(name: string, body: unknown, signal: AbortSignal): Promise<unknown>;
}

export interface Pass {
  port: number;
  revoke(): void;
}

export interface Gateway {
  /**
   * Serves `gatewayCaller` to the holder of `token`, on `port` if that is given and free. Each team has its own port,
   * so that a window that takes over one team can take over its port.
   */
  register(request: { team: string; token: string; gatewayCaller: GatewayCaller; port?: number }): Promise<Pass>;
}
