// Tells the palette which commands can act.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Disposable } from '../../engine/emitter';
import { USABLE_KEY, usableCommands, type PaletteFacts } from '../../presentation/palette';
import { throttle } from './throttle';

const REFRESH_MS = 50;

function factsOf(muster: Muster): PaletteFacts {
  const { current, selected } = muster.teams ?? {};
  const { permissions, isPermissionsSet, outsideSandbox = [] } = muster.settings();
  return {
    all: muster.teams?.all() ?? [],
    shown: selected,
    writable: current?.whyReadOnly ? undefined : current,
    canUseSandbox:
      muster.teams !== undefined && (permissions === 'sandbox' ? outsideSandbox.length > 0 : !isPermissionsSet),
  };
}

export function watchPalette(muster: Muster): Disposable {
  let told: string | undefined;
  const tell = throttle(REFRESH_MS, () => {
    const usable = usableCommands(factsOf(muster));
    if (usable !== told) void vscode.commands.executeCommand('setContext', USABLE_KEY, (told = usable));
  });
  tell();
  return muster.onDisplayChange(tell);
}
