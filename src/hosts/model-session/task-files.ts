// The files that a task names are read for its owner as it starts, which saves the request in which it would ask for them.
import { posix } from 'node:path';
import { notify } from '../../team/mail/mailbox';
import { startOf } from '../../team/mail/notices';
import { taskInHand } from '../../team/merging/state';
import type { Decision } from '../../team/model/change';
import type { TeamEvent } from '../../team/model/events';
import { MUSTER } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import { inboxOf, isTurnUntouched, type OpenCall, type Task } from '../../team/model/state';
import { paragraphs } from '../../team/model/text';
import { fileRangeOf } from '../../team/tasks/task-files';
import type { Tool } from '../../tools/tool';
import type { SessionContext } from './exchange';

const MAX_CHARS = 80_000;
/**
 * The share of the member's context for the files. Mail may take a quarter, and that must also hold the task's own
 * notice.
 */
const SHARE = 0.2;

const headingOf = ({ id }: Task): string => `The files of ${id}, as they are in your folder. They count as read.`;

/** The task whose start the member is about to read, if its files are still to be sent. */
function taskWithFilesDue({ team: { state }, member }: SessionContext): Task | undefined {
  const task = taskInHand(state, member.name);
  if (!task?.files?.length || !isTurnUntouched(member)) return undefined;
  const isQueued = (start: string): boolean =>
    [...inboxOf(state, member.name).queued].some(({ from, content }) => from === MUSTER && content.startsWith(start));
  return isQueued(startOf(task)) && !isQueued(headingOf(task)) ? task : undefined;
}

/** Reads through the member's own tool, so that all the usual rules for reading apply. */
function read(session: SessionContext, tool: Tool, written: string, signal: AbortSignal): Promise<Decision<unknown>> {
  const { team, member, toolbox } = session;
  const { path, lines } = fileRangeOf(written);
  const input = {
    path: posix.relative(`/${member.profile.cwd ?? ''}`, `/${path}`),
    ...(lines && { offset: lines.first, limit: lines.last - lines.first + 1 }),
  };
  const open: OpenCall = { id: '', name: tool.name, input, kind: 'repeatable', started: false };
  return tool
    .prepare(input, { team, caller: member.name, open, signal, env: toolbox.env })
    .catch((error: unknown) => () => `[Not read: ${messageOf(error)}]`);
}

export async function sendTaskFiles(session: SessionContext, signal: AbortSignal): Promise<void> {
  const { team, member, env, toolbox, limiter } = session;
  const task = taskWithFilesDue(session);
  const tool = task && toolbox.callableBy(team, member.name).find(({ name }) => name === 'read_file');
  const model = tool && (await env.models.list()).find(({ ref }) => ref === member.profile.model);
  if (!model) return;
  const reads = await Promise.all(
    (task.files ?? []).map(async (file) => ({ file, decide: await read(session, tool, file, signal) })),
  );
  await team.commit(member.name, (change) => {
    if (signal.aborted || taskWithFilesDue(session) !== task) return;
    let left = Math.min(MAX_CHARS, limiter.roomOf(model) * SHARE);
    const parts = reads.map(({ file, decide }) => {
      // A file that is not sent must not be recorded as seen.
      const events: TeamEvent[] = [];
      const text = decide({ state: change.state, by: change.by, emit: (event) => events.push(event) });
      if (typeof text !== 'string' || text.length > left) return `### ${file}\n[Not sent. Read what you need of it.]`;
      left -= text.length;
      for (const event of events) change.emit(event);
      return `### ${file}\n${text.trimEnd()}`;
    });
    notify(change, member.name, 'quiet', paragraphs(headingOf(task), ...parts));
  });
}
