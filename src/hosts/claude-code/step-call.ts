// Runs in the hook's program, and tells the window that Claude Code has ended a step.
import * as z from 'zod';
import { storedChannel } from '../agent/channel';
import { parseJson } from '../agent/parse-json';
import { tellOfStep } from '../agent/step-hook';

const ORPHAN_CHECK_MS = 2000;

export const Step = z.object({ transcript: z.string(), needsLeave: z.boolean() });

const HookInput = z.object({ hook_event_name: z.string(), transcript_path: z.string() });

/** PostToolBatch comes after a step's tool calls, and Claude Code makes no request until it has returned. */
export async function callAboutStep(folder: string, json: string, isAgentAlive: () => boolean): Promise<void> {
  const input = parseJson(HookInput, json);
  const gateway = await storedChannel(folder);
  if (!input || !gateway) return;
  const step: z.infer<typeof Step> = {
    transcript: input.transcript_path,
    needsLeave: input.hook_event_name === 'PostToolBatch',
  };
  const orphaned = new AbortController();
  setInterval(() => isAgentAlive() || orphaned.abort(), ORPHAN_CHECK_MS).unref();
  await tellOfStep(gateway, step, orphaned.signal);
}
