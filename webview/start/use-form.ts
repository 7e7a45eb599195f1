// The start form's state. The extension stores the draft, and the page keeps a copy so that typing shows at once.
import { useLayoutEffect, useState } from 'preact/hooks';
import { toStartForm } from '../../src/view-messages/start';
import type { Draft, FromStartForm, Offer, Options, StartParts } from '../../src/view-messages/start';
import { postToHost, useMessages } from '../channel';

export const post: (request: FromStartForm) => void = postToHost;

export type Edit = (change: Partial<Draft>) => void;

export interface Form {
  /** Absent until the host has answered. */
  draft?: Draft;
  parts: Partial<StartParts>;
  edit: Edit;
}

export function useForm(onFocus: () => void): Form {
  const [{ draft, parts }, setState] = useState<Omit<Form, 'edit'>>({ parts: {} });
  useMessages(toStartForm, (update) => {
    setState((before) => ({
      draft: update.draft ?? (before.draft && { ...before.draft, ...update.change }),
      parts: { ...before.parts, ...update.parts },
    }));
    if (update.takesFocus) onFocus();
  });
  useLayoutEffect(() => {
    post({ type: 'start/ready' });
    return () => post({ type: 'start/gone' });
  }, []);

  function edit(change: Partial<Draft>): void {
    setState((before) => ({ ...before, draft: before.draft && { ...before.draft, ...change } }));
    post({ type: 'start/edit', change });
  }
  return { draft, parts, edit };
}

/** The options that the form shows and submits. A choice that is no longer offered is replaced by the default. */
export function optionsOf(draft: Draft, { usual, leaders, templates, fixed }: Offer): Options {
  const chosen = Object.fromEntries(Object.entries(draft).filter(([key]) => key in usual && !(key in fixed)));
  const options = { ...usual, ...chosen };
  const isLeader = (id: string): boolean => leaders.some((leader) => leader.id === id);
  return {
    ...options,
    leader: isLeader(options.leader) ? options.leader : usual.leader,
    otherLeaders: options.otherLeaders.map((id) => (isLeader(id) ? id : '')),
    template: templates.some(({ name }) => name === options.template) ? options.template : '',
  };
}
