import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Team } from '../../engine/team';
import {
  eventNotification,
  goalNotification,
  passingText,
  QuestionNotifier,
  shutdownNotification,
  tornTailLogLine,
  tornTailNotification,
  type Notification,
  type OnScreen,
} from '../../presentation/notifications';
import { inWidget } from '../../presentation/plain';
import { isPassing, waitingFor, type Question } from '../../presentation/questions';
import { folderNames } from '../window-teams';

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

export function announceGoal(team: Team): void {
  const notification = goalNotification(team, folderNames());
  offer(notification.level, notification.text, notification);
}

/** Only a notification of progress can be changed and taken back. */
interface Reminder {
  say(text: string): void;
  close(): void;
}

function openReminder(): Reminder {
  const reminder: Reminder = { say: () => undefined, close: () => undefined };
  void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification }, (progress) => {
    let said: string | undefined;
    reminder.say = (message) => {
      // Without an increment, its bar would move for ever.
      if (message !== said) progress.report({ message, increment: 0 });
      said = message;
    };
    return new Promise<void>((resolve) => (reminder.close = resolve));
  });
  return reminder;
}

/** A team `isFollowed` while a chat reply or its page is showing it. */
export function registerNotifications(
  muster: Muster,
  isFollowed: (team: string) => boolean,
  isTreeVisible: () => boolean,
): vscode.Disposable {
  const notifier = new QuestionNotifier();
  /** By team. */
  const reminders = new Map<string, Reminder>();
  const onScreen = ({ id }: Team): OnScreen => ({ isFollowed: isFollowed(id), inTree: isTreeVisible() });

  function show(notification: Notification | undefined): void {
    if (notification) offer(notification.level, notification.text, notification);
  }
  function announce(team: Team): void {
    const waiting = muster.teams?.get(team.id) ? waitingFor(team) : [];
    const notification = notifier.next(team, waiting, onScreen(team));
    if (!notification?.isPassing) show(notification);
    else if (!reminders.has(team.id)) reminders.set(team.id, openReminder());
    const [reminder, question] = [reminders.get(team.id), waiting.find(isPassing)];
    if (question) reminder?.say(passingText(team, question));
    else if (reminders.delete(team.id)) reminder?.close();
  }

  return vscode.Disposable.from(
    muster.onChange(({ team, events = [] }) => {
      announce(team);
      for (const event of events) show(eventNotification(team, event, onScreen(team)));
      if (events.some(({ type }) => type === 'team-archived')) shutdownNotification(team).then(show, team.logError);
    }),
    muster.onProgress(({ team, text }) => {
      // One that has closed is about to be replaced by an opening that knows who runs it now.
      if (text === undefined && !team.closed.aborted) announce(team);
    }),
    muster.onTornTail(({ team, torn }) => {
      muster.env.log.warn(tornTailLogLine(team, torn));
      show(tornTailNotification(team));
    }),
  );
}
