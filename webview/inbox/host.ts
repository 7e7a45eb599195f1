// The page's side of the channel to the extension host, and what it keeps while it is hidden.
import * as z from 'zod';
import { toInbox, type FromInbox, type ToInbox } from '../../src/view-messages/inbox';

// The content security policy forbids the code that zod would otherwise generate.
z.config({ jitless: true });

const editor = acquireVsCodeApi();

export const post = (message: FromInbox): void => editor.postMessage(message);

/** Says `ready` only once it listens. Gives the function that stops listening. */
export function listen(onMessage: (message: ToInbox) => void): () => void {
  const receive = ({ data }: MessageEvent<unknown>): void => {
    const message = toInbox.safeParse(data);
    if (message.success) onMessage(message.data);
  };
  window.addEventListener('message', receive);
  post({ type: 'ready' });
  return () => window.removeEventListener('message', receive);
}

const draft = z.object({ to: z.string(), content: z.string(), quiet: z.boolean() });
export type Draft = z.infer<typeof draft>;

export const savedDraft = (): Draft =>
  draft.safeParse(editor.getState()).data ?? { to: 'lead', content: '', quiet: false };
export const saveDraft = (value: Draft): void => void editor.setState(value);
