// What is particular to the models that GitHub Copilot gives the editor.

/** Copilot lists its models under these vendors too, for its own agents' pickers. Every reply of theirs is empty. */
const SILENT_VENDORS = ['copilotcli', 'claude-code'];

export const isSilentVendor = (vendor: string): boolean => SILENT_VENDORS.includes(vendor);

/** Copilot reports a reply that reached its length limit with this error, after the reply's parts. */
export const isCutReply = (message: string): boolean => message === 'Response too long.';

/** Copilot's errors give the HTTP status only in their text. */
export function statusIn(message: string): number | undefined {
  const [, status] = /^(?:Server error|Request Failed): (\d{3})\b/.exec(message) ?? [];
  return status === undefined ? undefined : Number(status);
}

/** Copilot marks every request from an extension as started by the user. Its own agent marks only the first. */
export const billingNote = (ref: string | undefined): string =>
  ref?.startsWith('copilot/')
    ? " Copilot may count every step of every member as a premium request, times the model's multiplier. In its own agent mode only your prompt counts."
    : '';
