// Actions for several attempts at one goal: parsing where they run, and choosing another one. `giveGoal` starts them.
import type { AttemptWish } from '../../engine/attempts';
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { checkAttemptCount } from '../../team/attempts/start';
import { findAttempt } from '../../team/attempts/state';
import { Refusal } from '../../team/model/refusal';
import type { Muster } from '../muster';
import { noteReviewed } from './result';

/**
 * Parses a count such as `3`, or a list such as `gpt-5,claude-code,codex:gpt-5`. Each item is a model, an agent, or an
 * agent with its model.
 */
export function parseAttempts({ env }: Muster, written: string): number | AttemptWish[] {
  if (/^\s*-?[\d.]+\s*$/.test(written)) {
    checkAttemptCount(Number(written));
    return Number(written);
  }
  const entries = written.split(',').map((entry) => entry.trim());
  if (entries.length < 2 || entries.includes('')) {
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${JSON.stringify(written)} is neither a number of attempts nor a comma-separated list of models or agents.`,
    );
  }
  checkAttemptCount(entries.length);
  return entries.map((entry) => {
    // A model's own name may hold a colon.
    const [, first = '', rest] = /^([^:]*)(?::(.*))?$/s.exec(entry) ?? [];
    const host = first.toLowerCase();
    return env.hosts.get(host) ? { host, model: rest || undefined } : { model: entry };
  });
}

/** `which` is the attempt's number, member or task. Returns a sentence that says what happened. */
export async function takeAttempt(muster: Muster, team: Team, which: string | number): Promise<string> {
  checkWritable(team);
  const attempt = findAttempt(team.state, which);
  await team.integration.take(attempt);
  await noteReviewed(muster, team, undefined);
  const when = team.state.pause ? 'once the team resumes' : 'now';
  return `You chose ${attempt.member.name}. Muster will check and merge its change ${when}, and your files stay as they are until you apply it.`;
}
