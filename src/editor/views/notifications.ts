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

/** `followed` has the ids of the teams that a chat reply is showing. */
export function registerNotifications(
  muster: Muster,
  followed: readonly string[],
  isTreeVisible: () => boolean,
): vscode.Disposable {
  const notifier = new QuestionNotifier();
  const onScreen = ({ id }: Team): OnScreen => ({ inChat: followed.includes(id), inTree: isTreeVisible() });

  function show(notification: Notification | undefined): void {
    if (notification) offer(notification.level, notification.text, notification);
  }
  function announce(team: Team): void {
    show(notifier.next(team, muster.teams?.get(team.id) ? waitingFor(team) : [], onScreen(team)));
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
