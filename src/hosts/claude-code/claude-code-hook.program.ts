// The program behind Claude Code's hooks: `FOLDER record` logs the event on its standard input, `FOLDER wait` waits for mail,
// `FOLDER step` tells the window of a step, and `FOLDER guard` keeps a command in the sandbox.
// Muster's plugin runs it as `FOLDER prompts`, which prints each prompt to submit.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { MAX_TYPED_LENGTH } from '../../team/members/typed-prompts';
import { excerpt } from '../../team/model/text';
import { parseJson } from '../agent/parse-json';
import { plainToolName } from '../agent/team-server';
import { appendEvent, type HookEvent } from './hook-log';
import { awaitMail, awaitPrompt, deliveryIn, expectedAs } from './mail-slot';
import { guardCommand } from './sandbox-guard';
import { callAboutStep } from './step-call';
import { awaitAdmission, isAlive } from './typed-prompts';

const ACTIVITY_LENGTH = 100;
const WAKE = 2;

const session = { session_id: z.string(), transcript_path: z.string() };
const lastWords = { last_assistant_message: z.string().catch('') };
const hookInput = z.discriminatedUnion('hook_event_name', [
  z.object({ hook_event_name: z.literal('SessionStart'), ...session }),
  z.object({
    hook_event_name: z.literal('UserPromptSubmit'),
    ...session,
    prompt: z.string(),
    prompt_id: z.string().optional(),
  }),
  z.object({
    hook_event_name: z.literal('PreToolUse'),
    tool_name: z.string(),
    tool_input: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({ hook_event_name: z.literal('Stop'), ...lastWords }),
  z.object({ hook_event_name: z.literal('StopFailure'), ...lastWords, error: z.string().catch('unknown') }),
]);

const agentPid = Number(process.env.CLAUDE_PID) || process.ppid;

function eventOf(folder: string, input: z.infer<typeof hookInput>): HookEvent {
  switch (input.hook_event_name) {
    case 'SessionStart':
      return { kind: 'started', pid: agentPid, transcript: input.transcript_path };
    case 'UserPromptSubmit': {
      const { session_id: session, transcript_path: transcript, prompt, prompt_id: promptId } = input;
      const delivery = deliveryIn(folder, prompt);
      const event = { kind: 'prompted', session, transcript, delivery } as const;
      if (delivery !== undefined || prompt.startsWith('<task-notification>')) return event;
      const offset = statSync(transcript, { throwIfNoEntry: false })?.size ?? 0;
      return { ...event, submitted: { id: randomUUID(), text: prompt.slice(0, MAX_TYPED_LENGTH), promptId, offset } };
    }
    case 'PreToolUse': {
      const { command, file_path, pattern, url } = input.tool_input;
      const subject = [command, file_path, pattern, url].find((value) => typeof value === 'string');
      const name = plainToolName(input.tool_name);
      return { kind: 'tool', name, activity: subject ? `${name}: ${excerpt(subject, ACTIVITY_LENGTH)}` : name };
    }
    case 'Stop':
      return { kind: 'answered', text: input.last_assistant_message };
    case 'StopFailure':
      return { kind: 'failed', cause: input.error, text: input.last_assistant_message };
  }
}

/** Logs the event and returns the hook's output. Only a prompt event has any. */
async function record(folder: string, event: HookEvent): Promise<object | undefined> {
  const { delivery, submitted } = event.kind === 'prompted' ? event : {};
  const hookEventName = 'UserPromptSubmit';
  const expected = delivery === undefined ? undefined : expectedAs(folder, delivery);
  if (delivery !== undefined && !expected) {
    const reason = 'Muster has put this mail back in the mailbox.';
    return { decision: 'block', reason, hookSpecificOutput: { hookEventName, suppressOriginalPrompt: true } };
  }
  appendEvent(folder, event);
  const additionalContext = submitted ? await awaitAdmission(folder, submitted.id) : expected?.context;
  if (!expected?.shown && !additionalContext) return undefined;
  return {
    ...(expected?.shown && { systemMessage: expected.shown }),
    ...(additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } }),
  };
}

async function recordInput(folder: string, json: string): Promise<object | undefined> {
  const input = parseJson(hookInput, json);
  return input && record(folder, eventOf(folder, input));
}

const isAgentAlive = (): boolean => isAlive(agentPid);

async function printPrompts(folder: string): Promise<void> {
  for (;;) {
    const prompt = await awaitPrompt(folder, isAgentAlive);
    if (prompt === undefined) return;
    process.stdout.write(`${JSON.stringify(prompt)}\n`);
  }
}

async function main([folder, job]: string[]): Promise<void> {
  if (folder === undefined) throw new Error('Usage: claude-code-hook FOLDER record|wait|step|guard|prompts');
  if (job === 'prompts') return printPrompts(folder);
  const json = await text(process.stdin);
  if (job === 'step') return callAboutStep(folder, json, isAgentAlive);
  if (job === 'guard' || job === 'record') {
    const output = job === 'guard' ? guardCommand(json) : await recordInput(folder, json);
    if (output) process.stdout.write(JSON.stringify(output));
    return;
  }
  const mail = await awaitMail(folder, 'mail', isAgentAlive);
  if (mail === undefined) return;
  process.stderr.write(mail);
  process.exitCode = WAKE;
}

void main(process.argv.slice(2));
