// Inside pi: reports its turns, and carries out the driver's orders.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { tellsOfLimit } from '../agent/provider-limits';
import { plainToolName } from '../agent/team-server';
import type { Context, Pi, Reply } from './extension-api';
import type { Link } from './link';
import type { Ending, Order } from './messages';

const MAIL_TYPE = 'muster';
const SUMMARY_WAIT_MS = 250;
const MAX_ACTIVITY = 200;
/** Keeps a report within the gateway's limit on a body. */
const MAX_CLOSING_TEXT = 100_000;

const Subject = z.object({ command: z.string().optional(), path: z.string().optional() }).catch({});

function activityOf(toolName: string, args: unknown): string {
  const { command, path } = Subject.parse(args);
  return `${plainToolName(toolName)} ${command ?? path ?? ''}`.trim().slice(0, MAX_ACTIVITY);
}

function endingOf(reply: Reply | undefined, aborted: boolean): Omit<Ending, 'id'> {
  if (aborted || reply?.stopReason === 'aborted') return { kind: 'interrupted', text: '' };
  if (reply?.stopReason === 'error') {
    const said = reply.errorMessage?.slice(0, 1000) ?? 'no reason was given';
    if (tellsOfLimit(said)) return { kind: 'limited', text: said };
    const advice = 'Check its login and model in pi, then start the member again.';
    return { kind: 'failed', text: `pi's model request failed: ${said}\n${advice}` };
  }
  const text = (reply?.content ?? []).map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { kind: 'idle', text: text.slice(0, MAX_CLOSING_TEXT) };
}

export function reportTurns(pi: Pi, link: Link): void {
  let reply: Reply | undefined;
  const running = new Map<string, string>();
  const reportActivity = (): void => link.report({ activity: [...running.values()].at(-1) });

  pi.on('before_agent_start', () => link.report({ inTurn: true }));
  pi.on('tool_execution_start', ({ toolCallId, toolName, args }) => {
    running.set(toolCallId, activityOf(toolName, args));
    reportActivity();
  });
  pi.on('tool_execution_end', ({ toolCallId }) => {
    running.delete(toolCallId);
    reportActivity();
  });
  pi.on('message_end', ({ message }) => {
    if (message.role === 'assistant') reply = message;
  });
  pi.on('agent_settled', ({ aborted }) => {
    const ending = { id: randomUUID(), ...endingOf(reply, aborted) };
    reply = undefined;
    running.clear();
    // Clearing `heard` makes the driver resend mail that this turn did not take, if it still wants that delivered.
    link.report({ inTurn: false, activity: undefined, heard: undefined, ending });
  });
}

/**
 * Mail is held here until pi can use it at once, which is when pi is idle or between two requests. Mail in pi's own
 * queue could not be withdrawn, and Escape empties that queue without any event.
 */
export function obeyOrders(pi: Pi, link: Link): void {
  let context: Context | undefined;
  let held: Extract<Order, { kind: 'mail' }> | undefined;
  let handed: string | undefined;

  function handOver(): void {
    if (!held) return;
    const { id, text } = held;
    held = undefined;
    handed = id;
    pi.sendMessage({ customType: MAIL_TYPE, content: text, display: true }, { triggerTurn: true, deliverAs: 'steer' });
  }

  function wake(): void {
    if (!held || !context || link.state.inTurn) return;
    // pi is summarising its conversation. That can end without an event, so this polls.
    if (!context.isIdle()) return void setTimeout(wake, SUMMARY_WAIT_MS);
    handOver();
    link.report({ inTurn: true });
  }

  link.on('order', (order) => {
    held = order.kind === 'mail' && order.id !== handed && order.id !== link.state.took ? order : undefined;
    if (order.kind === 'interrupt' && link.state.inTurn) context?.abort();
    wake();
  });
  link.on('lost', () => (held = undefined));

  pi.on('session_start', (_, started) => (context = started));
  pi.on('session_shutdown', () => (context = undefined));
  pi.on('turn_end', ({ outcome }, { signal }) => {
    if (outcome === 'completed' && !signal?.aborted) handOver();
  });
  pi.on('message_end', ({ message }) => {
    if (message.role === 'custom' && message.customType === MAIL_TYPE) link.report({ took: handed });
  });
  pi.on('agent_settled', () => (held = handed = undefined));
}
