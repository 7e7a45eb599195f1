// An event as a line of the log. It names what happened, and leaves the contents to the journal.
import { problemText } from '../team/merging/remarks';
import type { TeamEvent } from '../team/model/events';

export function headline(event: TeamEvent): string | undefined {
  switch (event.type) {
    case 'goal-started':
    case 'goal-finished':
    case 'team-resumed':
    case 'retry-requested':
    case 'team-archived':
      return event.type;
    case 'team-paused':
      return `${event.type} ${event.pause.cause}`;
    case 'member-added':
    case 'member-reseated':
      return `${event.type} ${event.profile.name} on ${event.profile.model ?? event.profile.host}`;
    case 'member-moved':
      return `${event.type} ${event.member} to ${event.model}`;
    case 'provider-noted':
      return `${event.type} ${event.text}`;
    case 'member-held':
    case 'member-released':
    case 'compacted':
      return `${event.type} ${event.member}`;
    case 'member-stopped':
      return `${event.type} ${event.member} ${event.error ?? ''}`;
    case 'task-created':
    case 'task-changed':
      return `${event.type} ${event.id} ${event.fields.status ?? ''} ${event.fields.owner ?? ''}`;
    case 'approval-requested':
      return `${event.type} ${event.approval.id} by ${event.approval.member}`;
    case 'approval-answered':
      return `${event.type} ${event.id} ${event.allowed ? 'allowed' : 'refused'}`;
    case 'base-taken':
      return `${event.type} ${event.base}`;
    case 'worktree-added':
      return `${event.type} ${event.holder} ${event.folder}`;
    case 'trial-ended':
      return event.commands && `${event.type} ${event.problem ? problemText(event.problem) : ''}`;
    case 'work-judged':
      return `${event.type} ${event.task} ${event.verdict?.summary ?? ''}`;
    case 'final-check-ended':
      return `${event.type} ${event.verdict.summary}`;
    case 'review-started':
      return `${event.type} ${event.reviewer ?? ''} ${event.task ?? ''}`;
    case 'review-ended':
      return `${event.type} ${event.whyNot ?? ''}`;
    default:
      return undefined;
  }
}
