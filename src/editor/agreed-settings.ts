// The settings without those of the repository's that need the user's agreement and do not have it.
import type * as vscode from 'vscode';
import { GUARDED_SETTINGS, needsAgreement } from '../permissions/repository-settings';
import type { Bounds } from '../team/budget';
import type { Consents } from './consents';

interface AgreedSettings extends Pick<Bounds, 'unanswered'> {
  valueOf: (key: string) => unknown;
  isSet: (key: string) => boolean;
}

export function withinConsents(configuration: vscode.WorkspaceConfiguration, { settings }: Consents): AgreedSettings {
  function look(key: string): { value: unknown; isSet: boolean; asks?: { key: string; value: unknown } } {
    const { defaultValue, globalValue, workspaceValue: theirs } = configuration.inspect(key) ?? {};
    const users = { value: globalValue === undefined ? defaultValue : globalValue, isSet: globalValue !== undefined };
    if (theirs === undefined) return users;
    const answer = settings[key]?.value === JSON.stringify(theirs) ? settings[key] : undefined;
    if (answer?.isUsed || !needsAgreement(key, theirs, users.value))
      return { value: configuration.get(key), isSet: true };
    return answer ? users : { ...users, asks: { key, value: theirs } };
  }
  return {
    unanswered: GUARDED_SETTINGS.flatMap((key) => look(key).asks ?? []),
    valueOf: (key) => look(key).value,
    isSet: (key) => look(key).isSet,
  };
}
