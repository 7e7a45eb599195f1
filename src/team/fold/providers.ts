import type { EventOf } from '../model/events';
import { memberOf, type TeamState } from '../model/state';

type ProviderEvent = EventOf<'retry-awaited' | 'retry-requested' | 'provider-noted' | 'default-model-replaced'>;

export function endRetryWaits({ working }: TeamState): void {
  for (const member of working) member.retry = undefined;
}

export function applyProviderEvent(state: TeamState, event: ProviderEvent, at: number): void {
  switch (event.type) {
    case 'retry-awaited':
      memberOf(state, event.member).retry = event.retry;
      break;
    case 'retry-requested':
      // If the fallback model is failing too, the next try uses the member's own model.
      for (const { fallback, retry, profile } of state.working) {
        if (fallback && (retry || profile.model === state.pause?.model)) fallback.returnAt = at;
      }
      endRetryWaits(state);
      break;
    case 'provider-noted':
      state.providerNotes.push({ at, text: event.text, goal: state.goals.length });
      break;
    case 'default-model-replaced':
      state.replacedDefault = { setting: event.setting, model: event.model };
  }
}
