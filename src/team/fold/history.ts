// Builds the history that the user sees: what they and the lead said, and what happened in between.
import type { TeamEvent } from '../model/events';
import { LEAD, USER } from '../model/names';
import { known, leadOf, taskOf, type Message, type TeamState } from '../model/state';

const MILESTONES = new Set<TeamEvent['type']>([
  'goal-finished',
  'team-paused',
  'team-resumed',
  'team-archived',
  'member-added',
  'member-stopped',
  'task-created',
  'work-judged',
  'final-check-ended',
  'review-started',
  'review-ended',
  'attempt-dropped',
  'comparison-started',
  'attempt-chosen',
  'result-branched',
  'result-discarded',
]);

const lastMessage = ({ history }: TeamState): Message | undefined => {
  const last = history.at(-1);
  return last?.kind === 'mail' ? last.message : undefined;
};

/**
 * Whether the history already shows this message. The lead's last reply is also sent to the user as mail, and a
 * broadcast is stored once for each member.
 */
function isRepeat(state: TeamState, { from, content, sentAt }: Message): boolean {
  const last = lastMessage(state);
  if (from === USER) return last?.from === USER && last.sentAt === sentAt && last.content === content;
  const entry = from === LEAD ? leadOf(state).transcript.at(-1) : undefined;
  return entry?.kind === 'reply' && entry.text.trim() !== '' && content.endsWith(entry.text.trim());
}

/** Call it once the event has been applied. */
export function noteHistory(state: TeamState, event: TeamEvent, at: number): void {
  const { history } = state;
  switch (event.type) {
    case 'message-sent': {
      const message = known(state.messages.at(-1), 'a message');
      if (message.from !== USER && message.to !== USER) return;
      const last = history.at(-1);
      if (!isRepeat(state, message)) history.push({ kind: 'mail', at, message });
      else if (last?.kind === 'mail' && message.from === USER) last.isBroadcast = true;
      return;
    }
    case 'goal-started':
      if (lastMessage(state)?.content !== event.text) history.push({ kind: 'goal', at, text: event.text });
      return;
    case 'replied':
    case 'reply-interrupted': {
      const entry = event.member === LEAD ? leadOf(state).transcript.at(-1) : undefined;
      if (entry?.kind === 'reply') history.push({ kind: 'reply', at, entry });
      return;
    }
    case 'task-changed': {
      const last = history.at(-1);
      // The chosen attempt is completed a second time, by being merged.
      if (last?.kind === 'event' && last.event.type === 'attempt-chosen') return;
      const { status, owner, verdict, returns } = taskOf(state, event.id);
      if (event.fields.status === 'completed' || (event.fields.status === 'in_progress' && returns === 0))
        history.push({ kind: 'task', at, task: event.id, status, owner, verdict });
      return;
    }
    case 'apply-ended':
      if (event.isDone) history.push({ kind: 'apply', at, isUndo: !state.result?.undo });
      return;
    default:
      if (MILESTONES.has(event.type)) history.push({ kind: 'event', at, event });
  }
}
