// Resumes a paused team at the reset time that its provider named.
import { notify } from '../team/mail/mailbox';
import type { Pause } from '../team/model/events';
import { MUSTER, USER } from '../team/model/names';
import type { LiveState } from './live-state';
import type { Environment } from './ports/environment';

/**
 * How often to look at the clock. One long sleep would be late, because it does not count time while the machine
 * sleeps.
 */
const LOOK_MS = 60_000;

/** Keeps watching until the team closes. */
export function resumeAtResets(team: LiveState, env: Pick<Environment, 'now' | 'sleep' | 'runner'>): void {
  const { state } = team;
  // The `muster` command may open a team only to apply or stop it, so it ignores the pause that it finds. A command
  // that is meant to run the team resumes it itself.
  let known = env.runner === 'command' ? state.pause : undefined;
  let waiting: AbortController | undefined;

  async function resumeAt(time: number, pause: Pause, signal: AbortSignal): Promise<void> {
    while (env.now() < time) await env.sleep(Math.min(time - env.now(), LOOK_MS), signal);
    await team.commit(MUSTER, (change) => {
      if (state.pause !== pause) return;
      const text = "The team has resumed by itself, because the provider's limit was due to reset.";
      change.emit({ type: 'team-resumed' });
      change.emit({ type: 'provider-noted', text });
      notify(change, USER, 'quiet', text);
    });
  }

  function follow(): void {
    const { pause } = state;
    if (pause === known) return;
    known = pause;
    waiting?.abort();
    if (pause?.resumeAt === undefined) return;
    waiting = new AbortController();
    const { signal } = waiting;
    resumeAt(pause.resumeAt, pause, signal).catch((error: unknown) => signal.aborted || team.logError(error));
  }

  team.onCommit(follow);
  team.closed.addEventListener('abort', () => waiting?.abort());
  follow();
}
