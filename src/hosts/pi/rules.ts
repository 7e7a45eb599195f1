// How the gate inside pi learns the user's rules as they are now, and hands back an Always Allow.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { AgentSeat } from '../../engine/ports/agent';
import { isPrefix } from '../../permissions/allow-list';
import { callHook } from '../agent/hook-call';
import { Briefing } from './messages';

export const RULES_HOOK = 'pi-rules';
/** A window that is reloading keeps a request waiting, and pi is to work on meanwhile. */
const PATIENCE_MS = 10_000;

const Rules = z.object({ permissions: Briefing.shape.permissions, allowedCommands: z.array(z.string()) });
export type Rules = z.infer<typeof Rules>;
const Wish = z.object({ allow: z.array(z.string().refine(isPrefix)) });

/** Answers the hook in the driver. */
export async function answerRules(seat: AgentSeat, body: unknown): Promise<Rules> {
  const { allow } = Wish.parse(body);
  if (allow.length > 0) await seat.allowCommands(allow);
  return seat.rules();
}

/** Fetches the rules for the extension. While the gateway is unreachable, the last rules that it sent still apply. */
export class CurrentRules {
  private last: Rules;

  constructor(private readonly briefing: Briefing) {
    this.last = { permissions: briefing.permissions, allowedCommands: [] };
  }

  async read(): Promise<Rules> {
    await this.exchange([]).catch(() => undefined);
    return this.last;
  }

  /** Rejects if the prefixes could not be stored. */
  allow(prefixes: string[]): Promise<void> {
    return this.exchange(prefixes);
  }

  private async exchange(allow: string[]): Promise<void> {
    const response = await callHook(this.briefing.gateway, RULES_HOOK, { allow }, AbortSignal.timeout(PATIENCE_MS));
    this.last = Rules.parse(await json(response));
  }
}
