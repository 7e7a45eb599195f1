// What to do when a model request fails.
import { ExpectedError } from '../../expected-error';
import { LATEST_RESET_MS } from '../../models/endpoints/reset-time';
import { ModelError } from '../../models/port';
import { messageOf } from '../../team/model/refusal';
import { excerpt } from '../../team/model/text';

/** The request went through, but the reply has neither text nor a call where one of them is due. */
export class EmptyReply extends ExpectedError {
  static override readonly className = 'EmptyReply';
}

/** `problem` says what happened, with the provider's status and words, as a sentence without its full stop. */
export type Response = { problem: string } & (
  | /** Everyone on the provider waits. When the waits have run out, the team pauses with `advice`. */
    { kind: 'back-off'; waitingFor: string; scheduleMs: number[]; advice: string; isOut: boolean }
  | { kind: 'retry'; afterMs: number; waitingFor: string }
  /** The model accepts less input than its listed size. */
  | { kind: 'shrink' }
  /**
   * Pauses the team, because other members would get the same error. The turn and the task are kept. `isOut` means out
   * of quota or down.
   */
  | { kind: 'pause'; advice: string; isOut: boolean; resetAfterMs?: number }
  | { kind: 'fail' }
);

const RATE_LIMIT_WAITS_MS = [2, 5, 15, 30, 60, 60, 120, 300, 300].map((seconds) => seconds * 1000);
const OUTAGE_WAITS_MS = [2, 5, 15, 30, 60, 60, 120, 300, 300, 900, 900, 900].map((seconds) => seconds * 1000);
const FAULT_WAITS_MS = [1000, 3000];
const LONGEST_WAIT_MS = 900_000;
const WORDS_LENGTH = 1100;

/** Returns the error's text, with the HTTP status if there is one. */
export function wordsOf(error: unknown): string {
  const words = excerpt(messageOf(error), WORDS_LENGTH).replace(/\.$/, '');
  const status = error instanceof ModelError ? error.status : undefined;
  return status === undefined || words.includes(String(status)) ? words : `HTTP ${status}: ${words}`;
}

function limitText(askedMs: number): string {
  if (askedMs <= LONGEST_WAIT_MS || askedMs > LATEST_RESET_MS) return 'is rate-limited';
  const minutes = Math.ceil(askedMs / 60_000);
  return `will accept no requests for ${minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`}`;
}

/** Responds to a temporary limit or outage. `askedMs` is how long the provider has asked Muster to wait. */
function waitOut(kind: 'quota' | 'rate-limit' | 'unreachable', problem: string, askedMs: number): Response {
  const isOut = kind === 'quota';
  const resetAfterMs = askedMs > 0 && askedMs <= LATEST_RESET_MS ? askedMs : undefined;
  if (askedMs > LONGEST_WAIT_MS || (isOut && resetAfterMs === undefined))
    return {
      kind: 'pause',
      problem,
      advice: 'Resume when the model accepts requests again.',
      isOut: true,
      resetAfterMs,
    };
  const backOff = (waitingFor: string, waitsMs: number[], advice: string): Response => {
    const scheduleMs = waitsMs.map((ms) => Math.max(ms, resetAfterMs ?? 0));
    return { kind: 'back-off', problem, waitingFor, scheduleMs, advice, isOut };
  };
  return kind === 'unreachable'
    ? backOff(
        'a retry of a failed request',
        OUTAGE_WAITS_MS,
        'Requests have been failing for an hour. Resume the team to try again.',
      )
    : backOff('rate limit', RATE_LIMIT_WAITS_MS, 'The limit has lasted a quarter of an hour. Resume the team later.');
}

/** `retries` counts the member's own retries in a row. */
export function respondTo(error: unknown, model: string, retries: number): Response {
  const said = wordsOf(error);
  const askedMs = error instanceof ModelError ? error.retryAfterMs : 0;
  const afterMs = FAULT_WAITS_MS[retries];
  const retry = (problem: string, waitingFor: string): Response | undefined =>
    afterMs === undefined ? undefined : { kind: 'retry', problem, afterMs, waitingFor };
  const pause = (problem: string, advice = '', isOut = false): Response => ({ kind: 'pause', problem, advice, isOut });
  switch (error instanceof ModelError ? error.kind : error instanceof EmptyReply ? 'empty' : 'other') {
    case 'consent':
      return pause(
        `Muster was not allowed to use ${model}`,
        'Resume and allow it when asked, or grant it under Accounts > Manage Language Model Access.',
      );
    case 'missing':
      return pause(`The model ${model} is not available`, 'Sign in to its provider or enable it, then resume.');
    case 'refused':
      return pause(`${model} is listed, but refuses requests (${said})`);
    case 'overflow':
      return { kind: 'shrink', problem: said };
    case 'quota':
      return waitOut('quota', `The quota for ${model} is spent (${said})`, askedMs);
    case 'rate-limit':
      return waitOut('rate-limit', `${model} ${limitText(askedMs)} (${said})`, askedMs);
    case 'unreachable':
      return waitOut('unreachable', `${model} failed (${said})`, askedMs);
    case 'stalled':
      return (
        retry(`${model} stalled: ${said}`, 'a retry of a stalled request') ??
        pause(`${model} keeps stalling: ${said}`, 'If it needs longer to think, raise muster.stallTimeout.', true)
      );
    case 'empty':
      return (
        retry(`${model} gave an empty reply`, 'a retry after an empty reply') ??
        pause(`${model} keeps giving empty replies`, 'The work is not finished. Resume, or change the model.')
      );
    case 'other':
      return (
        retry(`${model} failed (${said})`, 'a retry of a failed request') ?? {
          kind: 'fail',
          problem: `${model} failed ${retries + 1} times in a row: ${said}`,
        }
      );
  }
}
