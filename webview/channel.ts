// A page's side of the channel to the extension host, and the state that it keeps while it is hidden or the window
// reloads.
import { useLayoutEffect, useState } from 'preact/hooks';
import * as z from 'zod';
import type { Update } from '../src/view-messages/page';

// The content security policy forbids the code that zod would otherwise generate.
z.config({ jitless: true });

const editor = acquireVsCodeApi();

/** Each page narrows this to its own requests. */
export const postToHost = (request: { type: string }): void => editor.postMessage(request);

/** Calls `hear` with each message from the extension that matches `schema`. */
export function useMessages<Message>(schema: z.ZodType<Message>, hear: (message: Message) => void): void {
  useLayoutEffect(() => {
    const receive = ({ data }: MessageEvent<unknown>): void => {
      const message = schema.safeParse(data);
      if (message.success) hear(message.data);
    };
    window.addEventListener('message', receive);
    return () => window.removeEventListener('message', receive);
  }, [schema, hear]);
}

export interface ViewModel<Parts, Row> {
  parts: Partial<Parts>;
  rows: ReadonlyMap<string, Row>;
}

/** The view model that the extension's updates build up. It has no parts until the first update arrives. */
export function useViewModel<Parts, Row>(schema: z.ZodType<Update<Parts, Row>>): ViewModel<Parts, Row> {
  const [viewModel, setViewModel] = useState<ViewModel<Parts, Row>>({ parts: {}, rows: new Map() });
  useMessages(schema, (update) =>
    setViewModel((before) => {
      const parts = { ...before.parts, ...update.parts };
      if (update.rows.length === 0 && !update.isWhole) return { parts, rows: before.rows };
      const rows = new Map(update.isWhole ? [] : before.rows);
      for (const [key, row] of update.rows) {
        if (row === null) rows.delete(key);
        else rows.set(key, row);
      }
      return { parts, rows };
    }),
  );
  // `ready` is sent at once, because it has to be the page's first message, and an update meant for the previous page
  // may be waiting.
  useLayoutEffect(() => editor.postMessage({ type: 'ready' }), []);
  return viewModel;
}

const allSaved = (): Record<string, unknown> =>
  z.record(z.string(), z.unknown()).safeParse(editor.getState()).data ?? {};

export const saved = <T>(key: string, schema: z.ZodType<T>): T | undefined => schema.safeParse(allSaved()[key]).data;

export const save = (key: string, value: unknown): void => void editor.setState({ ...allSaved(), [key]: value });

export type Change<T> = (change: Partial<T> | ((before: T) => Partial<T>)) => void;

/** State that outlasts the page. `key` must not change while the component lives. */
export function useSaved<T extends object>(key: string, schema: z.ZodType<T>, initial: T): [T, Change<T>] {
  const [value, setValue] = useState(() => saved(key, schema) ?? initial);
  useLayoutEffect(() => save(key, value), [key, value]);
  return [
    value,
    (change) => setValue((before) => ({ ...before, ...(typeof change === 'function' ? change(before) : change) })),
  ];
}
