// Few notifications: one when a team finishes or comes to need the user, and none for what is already on screen.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Team } from '../../engine/team';
import { inWidget, oneLine } from '../../presentation/plain';
import { isPassing, waitingFor, type Question } from '../../presentation/questions';
import { checkStanding } from '../../presentation/results';
import { findMessage } from '../../team/model/state';

/** Shows a message, and runs the command of the button that the user presses, if they ever do. */
export function offer(
  level: 'info' | 'warning',
  text: string,
  { buttons, target }: Pick<Question, 'buttons' | 'target'>,
): void {
  const show = level === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  void show(inWidget(text), ...buttons).then(
    (pressed) => pressed && vscode.commands.executeCommand(pressed.command, target),
  );
}

const SHOW_TEAM = { title: 'Show Team', command: 'muster.showTeam' } as const;
const REVIEW = { title: 'Review Changes', command: 'muster.reviewChanges' } as const;
const OPEN_REPORT = { title: 'Open Report', command: 'muster.openReport' } as const;

const nameOf = ({ state }: Team): string => oneLine(state.name, 40);

/** Whatever members ask is one topic. Each thing that stops the whole team is one of its own. */
const topicOf = (question: Question): string =>
  isPassing(question) || question.kind === 'question' || question.kind === 'held' ? 'asking' : question.kind;

/** `followed` has the ids of the teams that a chat reply is showing. */
export function registerNotifications(
  muster: Muster,
  followed: readonly string[],
  isTreeVisible: () => boolean,
): vscode.Disposable {
  /** By team: the keys of what waits, and the topics among it that the user has been told of. */
  const known = new Map<string, { keys: string[]; told: string[] }>();

  function announce(team: Team): void {
    const before = known.get(team.id) ?? { keys: [], told: [] };
    const questions = muster.teams?.get(team.id) ? waitingFor(team) : [];
    const isWorthIt = (question: Question): boolean =>
      !followed.includes(team.id) && (isPassing(question) ? !isTreeVisible() : !isLedByProgram(team, question));
    // More on a topic that the user has been told of is no news. The status bar counts it.
    const news = questions.filter(
      (one) => !before.keys.includes(one.key) && !before.told.includes(topicOf(one)) && isWorthIt(one),
    );
    const told = questions.map(topicOf).filter((topic) => before.told.includes(topic));
    known.set(team.id, { keys: questions.map(({ key }) => key), told: [...told, ...news.map(topicOf)] });
    const question = news.find((one) => !isPassing(one)) ?? news[0];
    if (!question) return;
    const text = `${nameOf(team)}: ${question.sentence}`;
    if (isPassing(question)) offer('info', text, { buttons: [SHOW_TEAM], target: question.target });
    else offer('warning', question.quote ? `${text} "${question.quote}"` : text, question);
  }

  return vscode.Disposable.from(
    muster.onChange(({ team, events = [] }) => {
      announce(team);
      for (const event of followed.includes(team.id) ? [] : events) {
        const warning = event.type === 'budget-warned' && findMessage(team.state, event.message);
        if (warning) offer('warning', `${nameOf(team)}: ${warning.content}`, { buttons: [SHOW_TEAM], target: {} });
      }
      for (const event of events) {
        const notice = event.type === 'apply-ended' && event.message && findMessage(team.state, event.message);
        if (notice)
          offer(event.isDone ? 'info' : 'warning', `${nameOf(team)}: ${notice.content}`, {
            buttons: [REVIEW],
            target: { team: team.id },
          });
      }
      const isMet = events.some((event) => event.type === 'goal-finished' && !event.isGivenUp);
      if (!isMet || followed.includes(team.id)) return;
      const { result } = team.state;
      const buttons = result?.files ? [REVIEW, OPEN_REPORT] : [OPEN_REPORT];
      const standing = checkStanding(team.state);
      offer('info', `${nameOf(team)} has finished its goal${standing ? ` (${standing})` : ''}.`, {
        buttons,
        target: { team: team.id },
      });
    }),
    muster.onProgress(({ team, text }) => {
      if (text === undefined) announce(team);
    }),
    muster.onTornTail(({ team, torn }) => {
      muster.env.log.warn(
        `${nameOf(team)}: the last write, from line ${torn.line} of ${torn.file}, is incomplete and is left out.`,
      );
      const text = `${nameOf(team)}: the last write to its journal was cut short and is left out. The team goes on from just before it.`;
      offer('info', text, { buttons: [{ title: 'Show Log', command: 'muster.showLog' }], target: {} });
    }),
  );
}

/** A program that leads a team passes through rest between any two of its calls. The tree still shows it. */
const isLedByProgram = ({ state }: Team, { kind }: Question): boolean =>
  state.origin !== 'user' && (kind === 'stalled' || kind === 'lead-mail');
