// Where one delivery lies until a waiting hook takes it. Every step is a rename, so no two processes take the same one.
import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { retryWhileHeldSync } from '../../workspace/held-files';
import { readIfThere } from './read-if-there';

const MAIL = 'claude-mail';
/** The id of the delivery that Muster still wants to arrive. */
const EXPECTED = 'claude-expected';
/** The process id of the newest waiter. */
const WAITER = 'claude-waiter';

function put(folder: string, name: string, content: string): void {
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, content, { mode: 0o600 });
  retryWhileHeldSync(() => renameSync(draft, join(folder, name)));
}

/** Gives the delivery's id. It replaces any earlier one. */
export function offerMail(folder: string, text: string): string {
  const id = randomUUID();
  put(folder, EXPECTED, id);
  put(folder, MAIL, `[Muster delivery ${id}]\n${text}`);
  return id;
}

export const isTaken = (folder: string): boolean => !existsSync(join(folder, MAIL));

/** Mail that is already in Claude Code's queue is turned away when it comes up as a prompt. */
export function withdrawMail(folder: string): void {
  for (const name of [EXPECTED, MAIL]) rmSync(join(folder, name), { force: true });
}

/** Also dismisses the waiter. */
export function clearSlot(folder: string): void {
  withdrawMail(folder);
  rmSync(join(folder, WAITER), { force: true });
}

/** A waiter looks around only when the folder changes, so it would outlive a Claude Code that was killed. */
export function nudgeWaiter(folder: string): void {
  try {
    utimesSync(join(folder, WAITER), new Date(), new Date());
  } catch {
    // There has been no waiter.
  }
}

/** The id of the delivery that a prompt holds. A prompt that the user typed holds none, whatever it quotes. */
export const deliveryIn = (prompt: string): string | undefined =>
  /^<task-notification>[^]*?\[Muster delivery ([\da-f-]{36})\]/.exec(prompt)?.[1];

export const isExpected = (folder: string, id: string): boolean => readIfThere(join(folder, EXPECTED)) === id;

/** Gives the next mail, or nothing once a newer waiter has come or `isWanted` says no. */
export function awaitMail(folder: string, isWanted: () => boolean): Promise<string | undefined> {
  const self = String(process.pid);
  const taken = join(folder, `${MAIL}.${self}`);
  return new Promise((resolve) => {
    const watcher = watch(folder, look).on('error', () => end());
    put(folder, WAITER, self);
    look();

    function end(mail?: string): void {
      watcher.close();
      resolve(mail);
    }
    function look(): void {
      if (readIfThere(join(folder, WAITER)) !== self || !isWanted()) {
        end();
        return;
      }
      try {
        retryWhileHeldSync(() => renameSync(join(folder, MAIL), taken));
      } catch {
        return;
      }
      end(readIfThere(taken));
      rmSync(taken, { force: true });
    }
  });
}
