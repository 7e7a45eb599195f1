// Moves members down the list `muster.fallbackModels` while their model is unavailable, and later back to their own.
import { membersOn, moveMember } from '../../engine/profiles/model-choice';
import type { ModelInfo } from '../../models/port';
import { matchModels } from '../../models/resolve';
import { notify } from '../../team/mail/mailbox';
import { someOf } from '../../team/merging/remarks';
import type { Change } from '../../team/model/change';
import { MUSTER, USER } from '../../team/model/names';
import { isGone, type Member } from '../../team/model/state';
import type { SessionContext } from './exchange';

/** When a member tries its own model again, if the provider has named no reset time. */
const RETURN_AFTER_MS = 1_800_000;

/** The models that the setting names, in its order, and the entries that name none. */
export async function readFallbacks(
  env: Pick<SessionContext['env'], 'settings' | 'models'>,
): Promise<{ models: ModelInfo[]; unknown: string[] }> {
  const { fallbackModels, providerPriority } = env.settings();
  const available = fallbackModels.length > 0 ? await env.models.list() : [];
  const entries = fallbackModels.map((name) => ({ name, best: matchModels(name, available, providerPriority)[0] }));
  return {
    models: [...new Set(entries.flatMap(({ best }) => best ?? []))],
    unknown: entries.filter(({ best }) => !best).map(({ name }) => name),
  };
}

export const unknownFallbacksText = (entries: string[]): string =>
  `No model matches ${entries.map((entry) => JSON.stringify(entry)).join(' or ')} in muster.fallbackModels.`;

/** Members move only down the list, so that two unavailable models never pass a member back and forth. */
function nextFor({ profile, fallback }: Member, models: ModelInfo[]): ModelInfo | undefined {
  const passed = fallback ? models.findIndex(({ ref }) => ref === profile.model) : -1;
  return models.slice(passed + 1).find(({ ref }) => ref !== profile.model && ref !== fallback?.own);
}

function tellOfMoves(change: Change, moved: Member[], sentence: (who: string, model: string) => string): void {
  for (const model of new Set(moved.map(({ profile }) => profile.model ?? ''))) {
    const names = moved.filter(({ profile }) => profile.model === model).map(({ name }) => name);
    const text = sentence(someOf(names), model);
    change.emit({ type: 'provider-noted', text });
    notify(change, USER, 'quiet', text);
  }
}

/** Moves every member on the model `ref` to its next fallback, if it has one. */
export function fallBack(
  { team, env }: SessionContext,
  models: ModelInfo[],
  { ref, problem, resetAt }: { ref: string; problem: string; resetAt?: number },
): Promise<void> {
  const first = { own: ref, returnAt: resetAt ?? env.now() + RETURN_AFTER_MS, isReset: resetAt !== undefined };
  return team.commit(MUSTER, (change) => {
    const moved: Member[] = [];
    for (const member of membersOn(change.state, ref)) {
      const next = isGone(member) ? undefined : nextFor(member, models);
      if (!next) continue;
      moveMember(change, member, next, { fallback: { ...(member.fallback ?? first) } });
      moved.push(member);
    }
    tellOfMoves(change, moved, (who, model) => `${problem}. Muster moved ${who} to ${model}.`);
  });
}

export const isDueBack = ({ fallback }: Member, now: number): boolean =>
  fallback !== undefined && fallback.returnAt <= now;

/**
 * Moves back every member whose return time has come. A member stays if its own model is not listed, as can happen in
 * the background.
 */
export async function returnToOwnModels({ team, env }: SessionContext): Promise<void> {
  const available = await env.models.list();
  const now = env.now();
  await team.commit(MUSTER, (change) => {
    const moved: Member[] = [];
    for (const member of change.state.members.values()) {
      const { name, fallback, profile } = member;
      if (!fallback || isGone(member) || !isDueBack(member, now)) continue;
      const own = available.find(({ ref }) => ref === fallback.own);
      if (own) {
        moveMember(change, member, own);
        moved.push(member);
      } else {
        const { model = '', thinkingApplied } = profile;
        const later = { own: fallback.own, returnAt: now + RETURN_AFTER_MS, isReset: false };
        change.emit({ type: 'member-moved', member: name, model, thinkingApplied, fallback: later });
      }
    }
    tellOfMoves(change, moved, (who, model) => `Muster moved ${who} back to ${model}, to try it again.`);
  });
}
