// The file that holds one delivery until a waiting hook takes it. Every step is a rename, so no two processes take the
// same delivery.
import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, utimesSync, watch } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { retryWhileHeldSync } from '../../workspace/held-files';
import { parseJson } from '../agent/parse-json';
import { put, readIfThere } from './folder-files';

/**
 * Mail enters Claude Code as a notification, through a hook. Only the user's messages enter as a prompt, through the
 * plugin.
 */
export type Route = 'mail' | 'prompt';

const ROUTES: Route[] = ['mail', 'prompt'];
const slotOf = (route: Route): string => `claude-${route}`;
/** The file that holds the process id of the route's newest waiter. */
const waiterOf = (route: Route): string => (route === 'mail' ? 'claude-waiter' : 'claude-prompt-waiter');
/** The delivery that Muster still wants to arrive. */
const EXPECTED = 'claude-expected';
/**
 * The file with the prompt that the plugin has submitted. The prompt carries no id, so it is recognised by its text.
 */
const SUBMITTED = 'claude-submitted';

/** `shown` is for the user to read, and `context` for the model, beside a prompt. */
const Expected = z.object({ id: z.string(), shown: z.string(), context: z.string() });
type Expected = z.infer<typeof Expected>;
const Prompt = z.object({ id: z.string(), text: z.string() });

export interface Offer extends Omit<Expected, 'id'> {
  route: Route;
  text: string;
}

/** Offers a delivery, which replaces any earlier one, and returns its id. */
export function offerMail(folder: string, { route, text, shown, context }: Offer): string {
  const id = randomUUID();
  withdrawMail(folder);
  put(folder, EXPECTED, JSON.stringify({ id, shown, context }));
  put(folder, slotOf(route), route === 'mail' ? `[Muster delivery ${id}]\n${text}` : JSON.stringify({ id, text }));
  return id;
}

export const isTaken = (folder: string, route: Route): boolean => !existsSync(join(folder, slotOf(route)));

/** If the mail is already in Claude Code's queue, the prompt hook blocks it when it comes up. */
export function withdrawMail(folder: string): void {
  for (const name of [EXPECTED, ...ROUTES.map(slotOf)]) rmSync(join(folder, name), { force: true });
}

/** Withdraws the mail, and also makes the waiters exit. */
export function clearSlot(folder: string): void {
  withdrawMail(folder);
  for (const name of [SUBMITTED, ...ROUTES.map(waiterOf)]) rmSync(join(folder, name), { force: true });
}

/**
 * A waiter checks that Claude Code is alive only when the folder changes. This touches a file, so that the waiter does
 * not outlive a killed Claude Code.
 */
export function nudgeWaiter(folder: string): void {
  try {
    utimesSync(join(folder, waiterOf('mail')), new Date(), new Date());
  } catch {
    // There has been no waiter.
  }
}

/** The id of the delivery that a prompt holds. A prompt that the user typed holds none, whatever it quotes. */
export function deliveryIn(folder: string, prompt: string): string | undefined {
  const submitted = parseJson(Prompt, readIfThere(join(folder, SUBMITTED)));
  if (submitted?.text.trim() !== prompt.trim())
    return /^<task-notification>[^]*?\[Muster delivery ([\da-f-]{36})\]/.exec(prompt)?.[1];
  rmSync(join(folder, SUBMITTED), { force: true });
  return submitted.id;
}

/** Returns `undefined` for a delivery that has been withdrawn. */
export function expectedAs(folder: string, id: string): Expected | undefined {
  const expected = parseJson(Expected, readIfThere(join(folder, EXPECTED)));
  return expected?.id === id ? expected : undefined;
}

/** Waits as `awaitMail` does, and returns the text of the next prompt to submit. */
export async function awaitPrompt(folder: string, isWanted: () => boolean): Promise<string | undefined> {
  const offered = await awaitMail(folder, 'prompt', isWanted);
  if (offered === undefined) return undefined;
  put(folder, SUBMITTED, offered);
  return parseJson(Prompt, offered)?.text;
}

/** Waits for the next mail. Returns `undefined` once a newer waiter has started or `isWanted` returns false. */
export function awaitMail(folder: string, route: Route, isWanted: () => boolean): Promise<string | undefined> {
  const self = String(process.pid);
  const slot = join(folder, slotOf(route));
  const taken = `${slot}.taken.${self}`;
  return new Promise((resolve) => {
    const watcher = watch(folder, look).on('error', () => end());
    put(folder, waiterOf(route), self);
    look();

    function end(mail?: string): void {
      watcher.close();
      resolve(mail);
    }
    function look(): void {
      if (readIfThere(join(folder, waiterOf(route))) !== self || !isWanted()) {
        end();
        return;
      }
      try {
        retryWhileHeldSync(() => renameSync(slot, taken));
      } catch {
        return;
      }
      end(readIfThere(taken));
      rmSync(taken, { force: true });
    }
  });
}
