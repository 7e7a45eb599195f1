// A notification that can be updated and closed. The editor allows that only for progress notifications, which have no
// buttons, so the buttons are links at the start of the text.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Notification } from '../../presentation/notifications';
import { inWidget } from '../../presentation/plain';

export interface Reminder {
  show(notification: Notification): void;
  close(): void;
}

const PRESS = '_muster.pressInReminder';

export class Reminders implements vscode.Disposable {
  /** What each open reminder shows, keyed by a secret that only its own links contain. */
  private readonly shown = new Map<string, Notification & Pick<Reminder, 'close'>>();
  private readonly command = vscode.commands.registerCommand(PRESS, (secret: string, title: string) => {
    const { buttons = [], target, isDue, close } = this.shown.get(secret) ?? {};
    if (isDue) close?.();
    const button = buttons.find((one) => one.title === title);
    return button && vscode.commands.executeCommand(button.command, target);
  });

  /** A warning gets a Cancel button, which makes the editor show its whole text. Other levels take one line. */
  open(level: Notification['level']): Reminder {
    const secret = randomUUID();
    const linkTo = ({ title }: { title: string }): string =>
      `[${title}](command:${PRESS}?${encodeURIComponent(JSON.stringify([secret, title]))} "${title}")`;
    const reminder: Reminder = { show: () => undefined, close: () => undefined };
    const options = { location: vscode.ProgressLocation.Notification, cancellable: level === 'warning' };
    void vscode.window.withProgress(options, async (progress, closedByUser) => {
      let said: string | undefined;
      reminder.show = (notification) => {
        this.shown.set(secret, { ...notification, close: () => reminder.close() });
        const message = [...notification.buttons.map(linkTo), inWidget(notification.text)].join(' · ');
        // Without an increment, the progress bar would animate for ever.
        if (message !== said) progress.report({ message, increment: 0 });
        said = message;
      };
      await new Promise<void>((resolve) => {
        reminder.close = resolve;
        closedByUser.onCancellationRequested(() => resolve());
      });
      reminder.show = () => undefined;
      this.shown.delete(secret);
    });
    return reminder;
  }

  dispose(): void {
    this.command.dispose();
  }
}
