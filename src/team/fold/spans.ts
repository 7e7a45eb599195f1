// Derives from events how each member spent its time. Waiting for a free request slot has no event, so it counts as
// work.
import type { TeamEvent } from '../model/events';
import { USER } from '../model/names';
import { isGone, memberOf, tasksHeldBy, waitingPlan } from '../model/state';
import type { Member, OpenCall, Span, TeamState } from '../model/state';

const isWait = ({ kind, approval, job }: OpenCall): boolean =>
  kind === 'wait' || (approval !== undefined && !approval.answer) || job?.foreground === true;

function phaseOf(state: TeamState, member: Member): Span['phase'] {
  if (isGone(member) || state.archived) return 'gone';
  if (!state.working.has(member)) return waitingPlan(member) || state.questions.has(member.name) ? 'waiting' : 'idle';
  // Calls run in order, so the first open one is the one in hand.
  const [call] = member.openCalls;
  return state.pause || member.retry || member.hold !== undefined || (call && isWait(call)) ? 'waiting' : 'working';
}

/** The members whose phase or task the event may have changed. */
function affected(state: TeamState, event: TeamEvent): Iterable<Member> {
  switch (event.type) {
    case 'member-added':
    case 'member-reseated':
      return [memberOf(state, event.profile.name)];
    case 'retry-awaited':
    case 'request-started':
    case 'member-moved':
    case 'member-held':
    case 'member-released':
    case 'member-stopped':
    case 'turn-started':
    case 'turn-ended':
    case 'replied':
    case 'call-finished':
    case 'question-dismissed':
      return [memberOf(state, event.member)];
    case 'message-sent':
      // The user's mail frees its recipient if it is held, and answers it if it has asked.
      return event.message.from === USER ? [memberOf(state, event.message.to)] : [];
    case 'task-changed':
    case 'job-started':
    case 'retry-requested':
    case 'team-paused':
    case 'team-resumed':
      return state.working;
    case 'approval-requested':
    case 'approval-answered':
    case 'team-archived':
      return [...state.roster, ...state.working];
    default:
      return [];
  }
}

export function noteSpans(state: TeamState, event: TeamEvent, at: number): void {
  // Nobody worked while the window was closed.
  const since = event.type === 'team-paused' && event.pause.cause === 'restart' ? state.changedAt : at;
  for (const member of affected(state, event)) {
    const { spans, name } = member;
    const phase = phaseOf(state, member);
    const task = state.working.has(member) ? tasksHeldBy(state, name)[0]?.id : undefined;
    if (spans.at(-1)?.since === since) spans.pop();
    const last = spans.at(-1);
    if (last?.phase !== phase || last.task !== task) spans.push({ phase, since, task });
  }
}
