// Few notifications: one when a team finishes or comes to need the user, and none for what is already on screen.
import type { Team } from '../engine/team';
import type { TornTail } from '../journal/endings';
import type { TeamEvent } from '../team/model/events';
import { MUSTER, USER } from '../team/model/names';
import { findMessage, inboxOf, isTalkingToUser, leadOf, openGoal } from '../team/model/state';
import { reviewStanding } from '../team/review/standing';
import { billingNoteOf, costNotice } from './notices';
import { oneLine } from './plain';
import { isPassing, type Question } from './questions';
import { checkStanding } from './results';
import { reviewLabel } from './reviews';
import { OPEN_SETTINGS } from './settings-problems';

export interface Notification extends Pick<Question, 'buttons' | 'target'> {
  level: 'info' | 'warning';
  text: string;
  /**
   * Set if the notification asks the user to do something. It closes when it is clicked, or when this returns false
   * because the user has done that elsewhere.
   */
  isDue?: (onScreen: OnScreen) => boolean;
}

/** Where the user sees a team already. */
export interface OnScreen {
  isFollowed: boolean;
  inTree: boolean;
}

const SHOW_TEAM = { title: 'Show Team', command: 'muster.showTeam' } as const;
const SHOW_INBOX = { title: 'Show Inbox', command: 'muster.showInbox' } as const;
const OPEN_TEAM = { title: 'Open Team', command: 'muster.selectThisTeam' } as const;
export const PAUSE_TEAM = { title: 'Pause Team', command: 'muster.pauseTeam' } as const;
const REVIEW = { title: 'Review Changes', command: 'muster.reviewChanges' } as const;
const OPEN_RESULT = { title: 'Open Result', command: 'muster.showBoard' } as const;
const OPEN_REPORT = { title: 'Open Report', command: 'muster.openReport' } as const;

const nameOf = ({ state }: Team): string => oneLine(state.name, 40);

/** All requests from members share one topic. Each kind of problem that stops the whole team has a topic of its own. */
const topicOf = (question: Question): string =>
  isPassing(question) || question.kind === 'question' || question.kind === 'held' ? 'asking' : question.kind;

/**
 * A team that a program leads looks idle between any two of the program's calls, so that causes no notification. The
 * tree still shows it.
 */
const isLedByProgram = ({ state }: Team, { kind }: Question): boolean =>
  state.origin !== 'user' && (kind === 'stalled' || kind === 'lead-mail');

/** A member's request is shortened to one line, with a button that opens the view where it can be read in full. */
function reminderOf(team: Team, question: Question): Notification {
  const { kind, from = '', brief, sentence, quote = '', buttons, target } = question;
  if (topicOf(question) !== 'asking')
    return { level: 'warning', text: `${nameOf(team)}: ${sentence}${quote && ` "${quote}"`}`, buttons, target };
  const text = `${kind === 'question' ? `${from} asks: ${oneLine(quote, 300)}` : (brief ?? sentence)} · ${nameOf(team)}`;
  return { level: 'info', text, buttons: [isPassing(question) ? SHOW_TEAM : SHOW_INBOX], target: { team: team.id } };
}

/** Remembers what the user has been told of, so that each thing is said once. */
export class QuestionNotifier {
  /** For each team, the keys of its pending questions and the topics that the user has been notified of. */
  private readonly known = new Map<string, { keys: string[]; told: string[] }>();

  /**
   * `questions` is everything that the team is waiting for. Returns the notifications that should be open now, by
   * topic.
   */
  next(team: Team, questions: Question[], { isFollowed, inTree }: OnScreen): Map<string, Notification> {
    const before = this.known.get(team.id) ?? { keys: [], told: [] };
    // A setting that is not valid has had a notification of its own.
    const isWorthIt = (question: Question): boolean =>
      !isFollowed &&
      (isPassing(question) || question.kind === 'invalid-setting' ? !inTree : !isLedByProgram(team, question));
    const standing = new Map<string, Notification>();
    for (const question of questions) {
      const topic = topicOf(question);
      const isTold = before.told.includes(topic) || (!before.keys.includes(question.key) && isWorthIt(question));
      // A further question on a topic that the user already knows of opens no new notification. The status bar counts
      // it.
      if (isTold && !standing.has(topic)) standing.set(topic, reminderOf(team, question));
    }
    this.known.set(team.id, { keys: questions.map(({ key }) => key), told: [...standing.keys()] });
    return standing;
  }
}

/** The editor shows only the first line of a notification that has no button, and a note on billing must be read. */
export function goalNotification(team: Team, folders: string[]): Notification {
  const notice = { text: costNotice(team, folders), target: { team: team.id } };
  return billingNoteOf(team.state)
    ? { ...notice, level: 'warning', buttons: [PAUSE_TEAM, OPEN_SETTINGS] }
    : { ...notice, level: 'info', buttons: [] };
}

export function eventNotification(team: Team, event: TeamEvent, { isFollowed }: OnScreen): Notification | undefined {
  const { state } = team;
  const target = { team: team.id };
  function relay(id: string | undefined, rest: Omit<Notification, 'text'>): Notification | undefined {
    const message = id === undefined ? undefined : findMessage(state, id);
    return message && { ...rest, text: `${nameOf(team)}: ${message.content}` };
  }

  if (event.type === 'apply-ended')
    return relay(event.message, { level: event.isDone ? 'info' : 'warning', buttons: [REVIEW], target });
  if (isFollowed) return undefined;
  if (event.type === 'budget-warned')
    return relay(event.message, { level: 'warning', buttons: [SHOW_TEAM], target: {} });
  if (event.type !== 'goal-finished' || event.isGivenUp) return undefined;
  // The user can already see the answer in the lead's terminal.
  if (isTalkingToUser(leadOf(state)) && !state.result?.files) return undefined;
  const review = reviewStanding(state);
  const standing = [checkStanding(state), review && reviewLabel(review)].filter(Boolean).join(', ');
  const text = `${nameOf(team)} has finished its goal${standing ? ` (${standing})` : ''}.`;
  const files = state.result?.files;
  if (!files) return { level: 'info', text, buttons: [OPEN_RESULT, OPEN_REPORT], target };
  const isDue = (now: OnScreen): boolean =>
    !now.isFollowed && !team.closed.aborted && !openGoal(state) && state.result?.files === files;
  return { level: 'info', text, buttons: [OPEN_RESULT], target, isDue };
}

/**
 * The notification for a team that was just shut down. It resolves once the team's work is saved. If the user shut the
 * team down, there is none, because their command reports the result.
 */
export async function shutdownNotification(team: Team): Promise<Notification | undefined> {
  const { state } = team;
  if (state.archivedBy === USER || team.restriction) return undefined;
  const { all: mail } = inboxOf(state, USER);
  const known = mail.length;
  await team.integration.cleared;
  const notices = mail.slice(known).flatMap(({ from, content }) => (from === MUSTER ? [content] : []));
  const isUnapplied = Boolean(state.result?.files);
  if (isUnapplied) notices.unshift('Its change is not applied yet.');
  if (notices.length === 0 && state.origin !== 'user') return undefined;
  return {
    level: notices.length > 0 ? 'warning' : 'info',
    text: [`The lead has shut down ${nameOf(team)}.`, ...notices].join(' '),
    buttons: isUnapplied ? [REVIEW, OPEN_TEAM] : [OPEN_TEAM],
    target: { team: team.id },
  };
}

export const tornTailNotification = (team: Team): Notification => ({
  level: 'info',
  text: `${nameOf(team)}: the last write to its journal was cut short, so Muster has ignored it. The team continues from the step before that write.`,
  buttons: [{ title: 'Show Log', command: 'muster.showLog' }],
  target: {},
});

export const tornTailLogLine = (team: Team, { line, file }: TornTail): string =>
  `${nameOf(team)}: the last write, from line ${line} of ${file}, is incomplete and is left out.`;
