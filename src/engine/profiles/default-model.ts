import type { TeamState } from '../../team/model/state';
import type { Settings } from '../ports/settings';

/** `muster.defaultModel`, or the model that has taken the place of that value in this team. */
export function settingsModel(
  { defaultModel }: Pick<Settings, 'defaultModel'>,
  { replacedDefault }: TeamState,
): string | undefined {
  return replacedDefault && replacedDefault.setting === defaultModel ? replacedDefault.model : defaultModel;
}
