// The call with which an agent, or one of its hooks, reports a step to the gateway and waits for permission to take the
// next.
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { AgentSeat } from '../../engine/ports/agent';
import { callHook } from './hook-call';
import { parseJson } from './parse-json';

export const STEP_HOOK = 'step';
const RETRY_MS = 500;

const Answer = z.object({ mayGoOn: z.boolean() });

/** Answers the call in Muster's own process. */
export const answerStep = async (
  seat: AgentSeat,
  needsLeave: boolean,
  hungUp: AbortSignal,
): Promise<z.infer<typeof Answer>> => ({
  mayGoOn: !needsLeave || (await seat.awaitNextStep(hungUp)),
});

/** `absent` if no window has the member, and `cut` if the window closed before it answered. */
type Outcome = 'answered' | 'absent' | 'cut';

async function post(gateway: AgentSeat['gateway'], step: object, signal?: AbortSignal): Promise<Outcome> {
  try {
    const response = await callHook(gateway, STEP_HOOK, step, signal);
    const answer = await text(response).catch(() => '');
    if (response.statusCode !== 200) return 'absent';
    return parseJson(Answer, answer)?.mayGoOn ? 'answered' : 'cut';
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ECONNREFUSED' ? 'absent' : 'cut';
  }
}

/**
 * If no window is there, a working agent continues. An agent that was being held keeps waiting until a window lets it
 * go on.
 */
export async function tellOfStep(
  gateway: AgentSeat['gateway'],
  step: { needsLeave: boolean },
  signal?: AbortSignal,
): Promise<void> {
  if ((await post(gateway, step, signal)) !== 'cut' || !step.needsLeave) return;
  while (!signal?.aborted && (await post(gateway, step, signal)) !== 'answered') await sleep(RETRY_MS);
}
