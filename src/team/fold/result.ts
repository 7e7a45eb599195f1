import type { Patch, ResultEvent } from '../merging/events';
import { isPartlyApplied, unapplied, type FormerMerge, type TeamResult } from '../merging/result';
import { isFailure } from '../merging/state';
import { known, type TeamState } from '../model/state';

export const resultOf = (state: TeamState): TeamResult => known(state.result, 'a base');

export function applyResultEvent(state: TeamState, event: ResultEvent): void {
  switch (event.type) {
    case 'base-taken': {
      const { head, branch, base, merges, replayed = [], files } = event;
      const { wasDiscarded, branches = [] } = state.result ?? {};
      const tip = merges.at(-1)?.to ?? base;
      const former = formerMerges(state.result, replayed);
      state.result = {
        head,
        branch,
        base,
        tip,
        merges: [...merges],
        former,
        parts: new Map(),
        branches,
        files,
        isOutdated: false,
        wasDiscarded,
      };
      const { isDue, verdict } = state.finalCheck;
      state.finalCheck = { isDue: isDue || merges.length > 0 || isFailure(verdict), failures: 0 };
      break;
    }
    case 'base-outdated':
      resultOf(state).isOutdated = true;
      break;
    case 'base-confirmed':
      Object.assign(resultOf(state), { isOutdated: false, branch: event.branch });
      break;

    case 'apply-started':
      resultOf(state).applying = event.application;
      break;
    case 'apply-ended':
      endApplying(resultOf(state), event.isDone, event.files);
      break;
    case 'result-branched':
      resultOf(state).branches.push({ name: event.name, tip: event.tip });
      break;
    case 'result-discarded':
      discard(state, resultOf(state));
      break;
  }
}

/**
 * Files that the user has already applied stay in the result as one merge, and their verdict becomes the change's
 * verdict.
 */
function discard(state: TeamState, result: TeamResult): void {
  const { base, merges, parts } = result;
  const part = parts.get(base);
  const last = merges.splice(merges.length - unapplied(result).length).at(-1);
  if (part && last) merges.push({ task: last.task, from: part.after, to: base });
  parts.delete(base);
  Object.assign(result, { tip: base, files: 0, wasDiscarded: true });
  state.finalCheck = { isDue: false, failures: 0, ...(part?.verdict && { verdict: part.verdict }) };
  state.edition++;
}

function formerMerges(old: TeamResult | undefined, replayed: Patch[]): Map<string, FormerMerge> {
  const successors = new Map(replayed.map(({ from, to }) => [from, to]));
  const former = new Map<string, FormerMerge>();
  const mark = old && isPartlyApplied(old) && { wasPartlyApplied: true };
  for (const [commit, merge] of old?.former ?? [])
    former.set(commit, { ...merge, ...mark, now: successors.get(merge.now ?? '') });
  for (const { task, to } of old?.merges ?? []) former.set(to, { task, ...mark, now: successors.get(to) });
  return former;
}

function endApplying(result: TeamResult, isDone: boolean, files: number): void {
  const { files: patch, write, base, part, isUndo, head } = known(result.applying, 'an apply');
  result.applying = undefined;
  if (!isDone) return;
  if (part) result.parts.set(base, part);
  const back = { files: { from: patch.to, to: patch.from }, write, base: result.base, isUndo: true };
  Object.assign(result, { base, files, undo: isUndo ? undefined : back, undoneAt: head ?? result.undoneAt });
}
