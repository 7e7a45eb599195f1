import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Team } from '../../engine/team';
import {
  eventNotification,
  goalNotification,
  QuestionNotifier,
  shutdownNotification,
  tornTailLogLine,
  tornTailNotification,
  type Notification,
  type OnScreen,
} from '../../presentation/notifications';
import { inWidget } from '../../presentation/plain';
import { waitingFor, type Question } from '../../presentation/questions';
import { folderNames } from '../window-teams';
import { Reminders, type Reminder } from './reminder';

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

/** A team `isFollowed` while a chat reply or its page is showing it. */
export function registerNotifications(
  muster: Muster,
  isFollowed: (team: string) => boolean,
  isTreeVisible: () => boolean,
): vscode.Disposable {
  const notifier = new QuestionNotifier();
  const reminders = new Reminders();
  /** The open reminders, by team and topic. */
  const open = new Map<string, Map<string, Reminder>>();
  /** For each team, the reminder that its change is ready. */
  const ready = new Map<string, Reminder & Pick<Notification, 'isDue'>>();
  const onScreen = ({ id }: Pick<Team, 'id'>): OnScreen => ({ isFollowed: isFollowed(id), inTree: isTreeVisible() });

  function show(team: Team, notification: Notification | undefined): void {
    if (!notification) return;
    const { level, text, isDue } = notification;
    if (!isDue) {
      offer(level, text, notification);
      return;
    }
    const reminder = reminders.open(level);
    reminder.show(notification);
    ready.get(team.id)?.close();
    ready.set(team.id, Object.assign(reminder, { isDue }));
  }
  function closeWhatIsDone(): void {
    for (const [id, reminder] of ready) {
      if (reminder.isDue?.(onScreen({ id }))) continue;
      reminder.close();
      ready.delete(id);
    }
  }
  function announce(team: Team): void {
    const waiting = muster.teams?.get(team.id) ? waitingFor(team) : [];
    const standing = notifier.next(team, waiting, onScreen(team));
    const before = open.get(team.id) ?? new Map<string, Reminder>();
    const now = new Map<string, Reminder>();
    for (const [topic, reminder] of before) if (!standing.has(topic)) reminder.close();
    for (const [topic, notification] of standing) {
      const reminder = before.get(topic) ?? reminders.open(notification.level);
      reminder.show(notification);
      now.set(topic, reminder);
    }
    open.set(team.id, now);
  }

  return vscode.Disposable.from(
    reminders,
    muster.onDisplayChange(closeWhatIsDone),
    muster.onChange(({ team, events = [] }) => {
      announce(team);
      for (const event of events) show(team, eventNotification(team, event, onScreen(team)));
      if (events.some(({ type }) => type === 'team-archived'))
        shutdownNotification(team).then((told) => show(team, told), team.logError);
    }),
    muster.onProgress(({ team, text }) => {
      // A closed team is about to be reopened as a new object, which will know who runs it now.
      if (text === undefined && !team.closed.aborted) announce(team);
    }),
    muster.onTornTail(({ team, torn }) => {
      muster.env.log.warn(tornTailLogLine(team, torn));
      show(team, tornTailNotification(team));
    }),
  );
}
