// The lines that show a team's events between the messages of the user and the lead.
import { findAttempt } from '../../team/attempts/state';
import { isFailure } from '../../team/merging/state';
import type { Pause, TeamEvent } from '../../team/model/events';
import { isMustersOwn, LEAD } from '../../team/model/names';
import { taskOf, type Moment, type TeamState } from '../../team/model/state';
import { blockingIn } from '../../team/review/standing';
import type { ShownMoment } from '../../view-messages/team-page';
import { attemptsHeadline } from '../attempts';
import { outcomeText } from '../results';
import { reviewProgress } from '../reviews';
import { verdictTone } from './board';

export type Line = Omit<Extract<ShownMoment, { kind: 'event' }>, 'kind' | 'at'>;

const PAUSES: Record<Pause['cause'], string> = {
  user: 'You paused the team',
  restart: 'The team paused after a restart',
  budget: 'The team paused because its budget is spent',
  model: 'The team paused because a model cannot be used',
  git: 'The team paused because its worktrees cannot be used',
  settings: 'The team paused because the settings need your attention',
};

/** If the user's pause has a detail, it was one step of something else that they asked for, and the detail says what. */
const pauseText = ({ cause, detail }: Pause): string => (cause === 'user' && detail) || PAUSES[cause];

function lineOfEvent(state: TeamState, event: TeamEvent): Line | undefined {
  if (event.type === 'attempt-chosen' && event.choice.by === 'user')
    return { icon: 'star-full', text: `You took ${findAttempt(state, event.choice.task).member.name}` };
  const ofAttempts = attemptsHeadline(state, event);
  if (ofAttempts) return { icon: event.type === 'attempt-chosen' ? 'star-full' : 'law', text: ofAttempts };
  switch (event.type) {
    case 'member-added': {
      const { name, parent } = event.profile;
      return parent === undefined && name !== LEAD ? { icon: 'person-add', text: `${name} joined` } : undefined;
    }
    case 'member-stopped':
      if (event.error === undefined || isMustersOwn(event.member)) return undefined;
      return { icon: 'error', tone: 'bad', text: `${event.member} failed: ${event.error}` };
    case 'task-created':
      return { icon: 'add', text: `New ${event.id}: ${event.fields.subject}`, task: event.id };
    case 'work-judged': {
      const { task, verdict } = event;
      if (!verdict || !isFailure(verdict)) return undefined;
      return { icon: 'error', tone: 'bad', text: `${task} goes back. ${verdict.summary}`, task };
    }
    case 'final-check-ended':
      return {
        icon: 'beaker',
        tone: verdictTone(event.verdict),
        text: `The whole change: ${outcomeText(event.verdict)}`,
      };
    case 'review-started':
      return event.reviewer ? { icon: 'eye', text: `A reviewer is reading ${event.task ?? 'the change'}` } : undefined;
    case 'review-ended': {
      const tone = !event.verdict ? 'doubtful' : blockingIn(event.verdict.findings).length > 0 ? 'bad' : 'good';
      return { icon: 'eye', tone, text: reviewProgress(state, event) ?? '' };
    }
    case 'team-paused':
      return { icon: 'debug-pause', tone: 'doubtful', text: pauseText(event.pause) };
    case 'team-resumed':
      return { icon: 'debug-start', text: 'The team resumed' };
    case 'team-archived':
      return { icon: 'archive', text: 'The team was shut down' };
    case 'goal-finished':
      return { icon: 'book', text: 'The goal has ended. See the result', isResult: true };
    case 'result-branched':
      return { icon: 'git-branch', text: `You created the branch ${event.name}` };
    case 'result-discarded':
      return { icon: 'discard', text: 'The change was discarded' };
    default:
      return undefined;
  }
}

/** Returns undefined for an event that the user does not need to see. */
export function lineOf(
  state: TeamState,
  moment: Extract<Moment, { kind: 'task' | 'apply' | 'event' }>,
): Line | undefined {
  if (moment.kind === 'event') return lineOfEvent(state, moment.event);
  if (moment.kind === 'apply') {
    return moment.isUndo
      ? { icon: 'discard', text: 'You took the change back out of your files' }
      : { icon: 'check-all', tone: 'good', text: 'You applied the change' };
  }
  const { task, status, owner, verdict } = moment;
  const [who, { subject }] = [owner ?? 'Someone', taskOf(state, task)];
  if (status !== 'completed') return { icon: 'play-circle', text: `${who} started ${task}: ${subject}`, task };
  const text = `${who} completed ${task}${verdict ? ` (${outcomeText(verdict)})` : ''}: ${subject}`;
  return { icon: 'pass', tone: verdict && verdictTone(verdict), text, task };
}
