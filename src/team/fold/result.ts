import { unapplied, type TeamResult } from '../merging/result';
import type { ResultEvent } from '../merging/result-events';
import { isFailure } from '../merging/state';
import { known, type TeamState } from '../state';

export const resultOf = (state: TeamState): TeamResult => known(state.result, 'a base');

export function applyResultEvent(state: TeamState, event: ResultEvent): void {
  switch (event.type) {
    case 'base-taken': {
      const { head, base, merges, files } = event;
      const { wasDiscarded } = state.result ?? {};
      const tip = merges.at(-1)?.to ?? base;
      state.result = { head, base, tip, merges: [...merges], files, isOutdated: false, wasDiscarded };
      const { isDue, verdict } = state.finalCheck;
      state.finalCheck = { isDue: isDue || merges.length > 0 || isFailure(verdict), failures: 0 };
      break;
    }
    case 'base-outdated':
    case 'base-confirmed':
      resultOf(state).isOutdated = event.type === 'base-outdated';
      break;

    case 'apply-started':
      resultOf(state).applying = event.application;
      break;
    case 'apply-ended':
      endApplying(resultOf(state), event.isDone, event.files);
      break;
    case 'result-discarded': {
      const result = resultOf(state);
      result.merges.length -= unapplied(result).length;
      Object.assign(result, { tip: result.base, files: 0, wasDiscarded: true });
      state.finalCheck = { isDue: false, failures: 0 };
      state.edition++;
      break;
    }
  }
}

function endApplying(result: TeamResult, isDone: boolean, files: number): void {
  const { files: patch, lineEnds, base, isUndo } = known(result.applying, 'an apply');
  result.applying = undefined;
  if (!isDone) return;
  const back = { files: { from: patch.to, to: patch.from }, lineEnds, base: result.base, isUndo: true };
  Object.assign(result, { base, files, undo: isUndo ? undefined : back });
}
