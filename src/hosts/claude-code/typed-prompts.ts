// Handles what the user types into Claude Code. If a session is listening, the prompt's hook waits until that session
// has admitted the prompt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSeat } from '../../engine/ports/agent';
import { messageOf } from '../../team/model/refusal';
import { put, readIfThere } from './folder-files';
import { appendEvent, followLog, type HookEvent, type Submitted } from './hook-log';
import { isTypedByUser } from './prompt-origin';

/** The file that holds the id of the process whose session follows the log. */
const LISTENER = 'claude-listener';
const LOOK_MS = 50;
const TRANSCRIPT_MS = 10_000;

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Runs in the hook, and returns the briefing that goes with the prompt. It polls, because no file changes when a
 * listener is killed.
 */
export async function awaitAdmission(folder: string, id: string): Promise<string | undefined> {
  const readLog = followLog(folder);
  while (isAlive(Number(readIfThere(join(folder, LISTENER))))) {
    for (const event of readLog()) if (event.kind === 'admitted' && event.id === id) return event.briefing;
    await delay(LOOK_MS);
  }
  return undefined;
}

interface Undecided {
  prompt: Submitted;
  transcript: string;
  startsTurn: boolean;
  /** Set once it is admitted. A prompt that is cancelled, or that a hook of the user's blocks, never enters the transcript. */
  deadline?: number;
}

/** The session's side: it admits prompts, and finds out which ones the user typed. */
export class TypedPrompts {
  private undecided: Undecided[] = [];
  /**
   * The ids of the prompts that were already attributed. It is set only while the backlog is replayed, whose prompts
   * are no longer waiting.
   */
  private attributedBefore?: Set<string>;
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  /** `lookAgain` must call `look`. */
  constructor(
    private readonly seat: AgentSeat,
    private readonly lookAgain: () => void,
  ) {}

  /**
   * While this is true the turn must not be reported, because a prompt that the user typed has to be reported first.
   */
  get isUndecided(): boolean {
    return this.undecided.length > 0;
  }

  /**
   * The listener file is written before the log is first read, so each prompt is either in the backlog or waiting in
   * its hook.
   */
  open(readBacklog: () => HookEvent[], replay: (event: HookEvent) => void): void {
    put(this.seat.folder, LISTENER, String(process.pid));
    const backlog = readBacklog();
    this.attributedBefore = new Set(backlog.flatMap((event) => (event.kind === 'attributed' ? event.id : [])));
    backlog.forEach(replay);
    this.attributedBefore = undefined;
  }

  take(prompt: Submitted, transcript: string, startsTurn: boolean): void {
    const { seat, attributedBefore } = this;
    if (attributedBefore?.has(prompt.id)) return;
    if (startsTurn) this.look({ isLastLook: true });
    const undecided: Undecided = { prompt, transcript, startsTurn };
    this.undecided.push(undecided);
    const admit = (briefing?: string): void => {
      undecided.deadline = Date.now() + TRANSCRIPT_MS;
      if (!this.isClosed) appendEvent(seat.folder, { kind: 'admitted', id: prompt.id, briefing });
    };
    if (!startsTurn || attributedBefore) admit();
    else
      seat
        .prepareTurn()
        .then(admit)
        .catch((error: unknown) => seat.failed(messageOf(error)));
  }

  /** Tells the seat of the prompts that have turned out to be the user's. */
  look({ isLastLook = false } = {}): void {
    const { seat } = this;
    this.undecided = this.undecided.filter(({ prompt, transcript, startsTurn, deadline = Infinity }) => {
      const isTyped = isTypedByUser(transcript, prompt, startsTurn);
      if (isTyped === undefined && !isLastLook && Date.now() < deadline) return true;
      if (isTyped) seat.prompted({ id: prompt.id, text: prompt.text });
      appendEvent(seat.folder, { kind: 'attributed', id: prompt.id });
      return false;
    });
    clearTimeout(this.timer);
    if (this.undecided.some(({ deadline }) => deadline !== undefined)) this.timer = setTimeout(this.lookAgain, LOOK_MS);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    rmSync(join(this.seat.folder, LISTENER), { force: true });
  }
}
