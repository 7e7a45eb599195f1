// Decides how the calls of one reply are made. Reads run in parallel, other calls run in order, and a call that depends
// on a failed one is skipped.
import * as z from 'zod';
import type { ToolCall } from '../../team/model/events';
import type { Member, OpenCall } from '../../team/model/state';
import { OTHER_TOOL } from '../../tools/listing';
import type { Toolbox } from '../../tools/toolbox';

const MAX_SIDE_BY_SIDE = 8;

const completion = z.object({
  name: z.literal('team_task_update'),
  input: z.object({ action: z.literal('complete') }),
});

const indirectCall = z.object({ name: z.literal(OTHER_TOOL), input: z.object({ name: z.string() }) });
const toolOf = (call: ToolCall): string => indirectCall.safeParse(call).data?.input.name ?? call.name;

/** Returns the open calls to start now. A call that a crash interrupted is never grouped with others. */
export function nextCalls({ openCalls }: Member, toolbox: Toolbox): OpenCall[] {
  const next = openCalls.slice(0, MAX_SIDE_BY_SIDE);
  const end = next.findIndex(({ name, started }) => started || !toolbox.get(name)?.runsSideBySide);
  return end < 0 ? next : next.slice(0, Math.max(end, 1));
}

/** The calls of the member's latest reply that have failed so far. */
function failedCalls({ transcript }: Member): ToolCall[] {
  const at = transcript.findLastIndex(({ kind }) => kind === 'reply');
  const [reply, ...later] = transcript.slice(at);
  const failed = new Set(later.flatMap((entry) => (entry.kind === 'result' && entry.failed ? entry.call : [])));
  return reply?.kind === 'reply' ? reply.calls.filter(({ id }) => failed.has(id)) : [];
}

/**
 * After a failed edit, a command would test files that are not as the model thinks, and a completion would submit them.
 * Other edits are still made, because writing them again costs the most.
 */
export function reasonToSkip(member: Member, call: OpenCall, toolbox: Toolbox): string | undefined {
  const effectOf = (made: ToolCall): string | undefined => toolbox.get(toolOf(made))?.effect;
  const isCompletion = completion.safeParse(call).success;
  if (!isCompletion && effectOf(call) !== 'runs-commands') return undefined;
  const cause = failedCalls(member).find(
    (failed) => effectOf(failed) === 'edits-files' || (isCompletion && effectOf(failed) === 'runs-commands'),
  );
  return cause && `CANCELLED: this call was skipped, because ${toolOf(cause)} failed earlier in the same reply.`;
}
