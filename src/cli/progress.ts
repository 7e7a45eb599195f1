// What a team's events look like on the terminal, live and in the log.
import { attemptsHeadline } from '../presentation/attempts';
import { oneLine } from '../presentation/plain';
import { goingOnText } from '../presentation/questions/check-problems';
import { retryText } from '../presentation/questions/retries';
import { problemText, remarksText, someOf } from '../team/merging/remarks';
import { reviewProgress } from '../presentation/reviews';
import { isFailure } from '../team/merging/state';
import type { CheckProblem, Verdict } from '../team/merging/events';
import type { Commit, EventOf, Pause, TeamEvent } from '../team/model/events';
import { LEAD, MUSTER, OUTSIDE, USER } from '../team/model/names';
import { taskOf, type TeamState } from '../team/model/state';
import { clockText } from '../team/model/time-text';
import { describeCall } from '../tools/describe-call';
import { quoted, type Item, type Tone } from './output';
import { inCommandTerms } from './terms';

interface Line {
  text: string;
  tone?: Tone;
  /** More lines, which a member may have written. */
  body?: string;
}

const PAUSES: Record<Pause['cause'], string> = {
  user: 'Paused',
  restart: 'Paused, because the process that ran the team has ended',
  budget: 'Paused, because the budget is spent',
  model: 'Paused, because a model cannot be used',
  git: 'Paused, because the worktrees cannot be used',
  settings: 'Paused, because the settings need your attention',
};

const pauseLine = ({ cause, detail }: Pause): Line => ({
  text: cause === 'model' && detail ? `${PAUSES.model}. ${detail}` : PAUSES[cause],
  tone: 'yellow',
});

const verdictLine = (subject: string, verdict: Verdict): Line => ({
  text: `${subject}: ${verdict.summary}`,
  tone: isFailure(verdict) ? 'red' : verdict.outcome === 'passed' && !verdict.flags ? 'green' : 'yellow',
  body: remarksText(verdict).replaceAll('\n\n', '\n'),
});

const problemLine = (problem: CheckProblem): Line => ({
  text: `${problemText(problem)}: ${problem.command}${problem.failingTests ? `. ${goingOnText(problem)}` : ''}`,
  tone: 'yellow',
  body: problem.failingTests && someOf(problem.failingTests),
});

function taskLines(state: TeamState, { id, fields }: EventOf<'task-changed'>): Line[] {
  const { owner, subject, returns } = taskOf(state, id);
  const who = owner ?? 'Someone';
  if (fields.status === 'in_progress' && returns === 0) return [{ text: `${who} started ${id}: ${subject}` }];
  if (fields.status === 'verifying') return [{ text: `Merging and checking ${id}`, tone: 'dim' }];
  return fields.status === 'completed' ? [{ text: `${who} completed ${id}: ${subject}` }] : [];
}

function mailLines({ message: { from, to, content } }: EventOf<'message-sent'>, isWhole: boolean): Line[] {
  if (to !== USER) return [];
  if (from === MUSTER && !content.includes('\n')) return [{ text: content }];
  // A report and a question are shown in full when the team stops for them.
  if (from === LEAD && !isWhole) return [{ text: `${from} writes: ${oneLine(content, 200)}` }];
  return [{ text: `${from} writes:`, body: content }];
}

function linesOf(state: TeamState, event: TeamEvent, isWhole: boolean): Line[] {
  switch (event.type) {
    case 'goal-started':
      return [{ text: `Goal: ${oneLine(event.text, 200)}`, tone: 'bold' }];
    case 'goal-finished':
      return [{ text: 'The goal is finished', tone: 'bold' }];
    case 'member-added':
      return event.profile.host === OUTSIDE || event.profile.judge ? [] : [{ text: `${event.profile.name} joined` }];
    case 'member-stopped':
      return event.error === undefined ? [] : [{ text: `${event.member} failed: ${event.error}`, tone: 'red' }];
    case 'replied':
      return event.calls.map((call) => ({ text: `${event.member}: ${oneLine(describeCall(call))}`, tone: 'dim' }));
    case 'message-sent':
      return mailLines(event, isWhole);
    case 'task-changed':
      return taskLines(state, event);
    case 'work-judged':
      return event.verdict
        ? [verdictLine(event.task + (isFailure(event.verdict) ? ' goes back' : ''), event.verdict)]
        : [];
    case 'attempt-dropped':
    case 'comparison-started':
    case 'attempt-chosen':
      return [{ text: attemptsHeadline(state, event) ?? '' }];
    case 'final-check-ended':
      return [verdictLine('The whole change', event.verdict)];
    case 'review-started':
    case 'review-ended':
      return [reviewProgress(state, event) ?? []].flat().map((text) => ({ text }));
    case 'trial-ended':
      return event.problem ? [problemLine(event.problem)] : [];
    case 'approval-requested':
      return [
        { text: `${event.approval.member} asks for approval: ${oneLine(event.approval.subject)}`, tone: 'yellow' },
      ];
    case 'approval-answered':
      return [{ text: `The request was ${event.allowed ? 'allowed' : 'refused'}`, tone: 'dim' }];
    case 'team-paused':
      return [pauseLine(event.pause)];
    case 'retry-awaited':
      return [{ text: `${event.member}: ${retryText(event.retry)}`, tone: 'yellow' }];
    case 'team-resumed':
      return [{ text: 'Resumed' }];
    case 'team-archived':
      return [{ text: 'The team is shut down' }];
    default:
      return [];
  }
}

/** `state` must already include the commit. Without `isWhole`, the lead's mail is shortened to one line. */
export const progressItems = (
  state: TeamState,
  { at, events }: Pick<Commit, 'at' | 'events'>,
  { isWhole = false } = {},
): Item[] =>
  events.flatMap((event) =>
    linesOf(state, event, isWhole).map(({ text, tone, body }) => ({
      json: {
        type: 'progress',
        team: state.id,
        at: new Date(at).toISOString(),
        event: event.type,
        text,
        detail: body || undefined,
      },
      text: `${clockText(at)} ${inCommandTerms(oneLine(text, 2000))}${body ? `\n${quoted(body)}` : ''}`,
      tone,
    })),
  );
