// Inside pi: reports what its requests have used, and holds it before the next while its member may not work.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { Totals } from '../agent/running-totals';
import { tellOfStep } from '../agent/step-hook';
import type { Pi } from './extension-api';
import type { Briefing } from './messages';

const NOTICE_AFTER_MS = 1500;

export const Step = z.object({ totals: Totals, needsLeave: z.boolean() });

/** pi's `input` leaves out the cached tokens, and its cost is 0 for a model that it has no price for. */
const Metered = z.object({
  usage: z.object({
    input: z.number(),
    output: z.number(),
    cacheRead: z.number(),
    cacheWrite: z.number(),
    cost: z.object({ total: z.number() }),
  }),
});

export function meterSteps(pi: Pi, gateway: Briefing['gateway']): void {
  const instance = randomUUID();
  const totals: Totals = {};
  const tell = (needsLeave: boolean, signal?: AbortSignal): Promise<void> => {
    const step: z.infer<typeof Step> = { totals, needsLeave };
    return tellOfStep(gateway, step, signal);
  };

  async function add(entry: unknown, used: { provider: string; id: string } | undefined): Promise<void> {
    const usage = Metered.safeParse(entry).data?.usage;
    // A request that the provider turned away has used nothing.
    if (!usage || usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
    const model = used && `${used.provider}/${used.id}`;
    const key = `${instance} ${model ?? ''}`;
    const total = (totals[key] ??= { model, requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });
    total.requests++;
    total.input += usage.input + usage.cacheRead + usage.cacheWrite;
    total.output += usage.output;
    total.cacheRead += usage.cacheRead;
    total.cacheWrite += usage.cacheWrite;
    total.cost = (total.cost ?? 0) + usage.cost.total;
    await tell(false);
  }

  pi.on('message_end', ({ message }, { model }) => (message.role === 'assistant' ? add(message, model) : undefined));
  pi.on('session_compact', ({ compactionEntry }, { model }) => add(compactionEntry, model));

  // A turn's first request needs no permission. It is for mail that Muster has delivered, or for what the user has just
  // typed.
  pi.on('turn_start', async ({ turnIndex }, { ui, signal }) => {
    if (turnIndex === 0) return;
    const notice = setTimeout(
      () => ui.setWorkingMessage('Paused by Muster. Resume the team to go on.'),
      NOTICE_AFTER_MS,
    );
    await tell(true, signal);
    clearTimeout(notice);
    ui.setWorkingMessage();
  });
}
