// The program behind Claude Code's hooks: `FOLDER record` logs the event on its standard input, `FOLDER wait` waits for mail,
// and `FOLDER step` tells the window of a step.
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { excerpt } from '../../team/model/text';
import { parseJson } from '../agent/parse-json';
import { plainToolName } from '../agent/team-server';
import { appendEvent, type HookEvent } from './hook-log';
import { awaitMail, deliveryIn, isExpected } from './mail-slot';
import { callAboutStep } from './step-call';

const ACTIVITY_LENGTH = 100;
const WAKE = 2;

const session = { session_id: z.string(), transcript_path: z.string() };
const lastWords = { last_assistant_message: z.string().catch('') };
const hookInput = z.discriminatedUnion('hook_event_name', [
  z.object({ hook_event_name: z.literal('SessionStart'), ...session }),
  z.object({ hook_event_name: z.literal('UserPromptSubmit'), ...session, prompt: z.string() }),
  z.object({
    hook_event_name: z.literal('PreToolUse'),
    tool_name: z.string(),
    tool_input: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({ hook_event_name: z.literal('Stop'), ...lastWords }),
  z.object({ hook_event_name: z.literal('StopFailure'), ...lastWords, error: z.string().catch('unknown') }),
]);

const agentPid = Number(process.env.CLAUDE_PID) || process.ppid;

function eventOf(input: z.infer<typeof hookInput>): HookEvent {
  switch (input.hook_event_name) {
    case 'SessionStart':
      return { kind: 'started', pid: agentPid, transcript: input.transcript_path };
    case 'UserPromptSubmit':
      return {
        kind: 'prompted',
        session: input.session_id,
        transcript: input.transcript_path,
        delivery: deliveryIn(input.prompt),
      };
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

function record(folder: string, json: string): void {
  const input = parseJson(hookInput, json);
  if (!input) return;
  const event = eventOf(input);
  if (event.kind === 'prompted' && event.delivery && !isExpected(folder, event.delivery)) {
    const hookSpecificOutput = { hookEventName: 'UserPromptSubmit', suppressOriginalPrompt: true };
    const reason = 'Muster has put this mail back in the mailbox.';
    process.stdout.write(JSON.stringify({ decision: 'block', reason, hookSpecificOutput }));
  } else appendEvent(folder, event);
}

function isAgentAlive(): boolean {
  try {
    return process.kill(agentPid, 0);
  } catch {
    return false;
  }
}

async function main([folder, job]: string[]): Promise<void> {
  if (folder === undefined) throw new Error('Usage: claude-code-hook FOLDER record|wait|step');
  const json = await text(process.stdin);
  if (job === 'step') return callAboutStep(folder, json, isAgentAlive);
  if (job === 'record') {
    record(folder, json);
    return;
  }
  const mail = await awaitMail(folder, isAgentAlive);
  if (mail === undefined) return;
  process.stderr.write(mail);
  process.exitCode = WAKE;
}

void main(process.argv.slice(2));
