// Converts between the editor's cancellation tokens and abort signals.
import * as vscode from 'vscode';

/**
 * Call `release` afterwards, because Node keeps a signal from `AbortSignal.any` alive for as long as it has a listener.
 */
export function tokenOf(signal: AbortSignal): { token: vscode.CancellationToken; release: () => void } {
  const source = new vscode.CancellationTokenSource();
  const cancel = (): void => source.cancel();
  signal.addEventListener('abort', cancel, { once: true });
  return { token: source.token, release: () => signal.removeEventListener('abort', cancel) };
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
