import type { InboxMessage, InboxPrompt, InboxTeam, ToInbox } from '../../src/view-messages/inbox';
import type { Draft } from './host';

export interface State {
  /** `undefined` until the host has answered, and `null` if there is no team. */
  team?: InboxTeam | null;
  messages: InboxMessage[];
  prompts: InboxPrompt[];
  draft: Draft;
  /** The text that is on its way. It leaves the box only when the host has stored it. */
  sending?: string;
  outcome?: { failed: boolean; text: string };
}

export type Action = ToInbox | { type: 'edit'; draft: Partial<Draft> } | { type: 'sending' };

export function reduce(state: State, action: Action): State {
  switch (action.type) {
    case 'no-team':
      return { ...state, team: null, messages: [] };
    case 'mail': {
      const merged = new Map([...(action.whole ? [] : state.messages), ...action.messages].map((one) => [one.id, one]));
      return { ...state, team: action.team, messages: [...merged.values()] };
    }
    case 'queue':
      return { ...state, prompts: action.prompts };
    case 'edit':
      return { ...state, draft: { ...state.draft, ...action.draft }, outcome: undefined };
    case 'sending':
      return { ...state, sending: state.draft.content };
    case 'sent': {
      const draft = { ...state.draft, content: state.draft.content.replace(state.sending ?? '', '') };
      return { ...state, draft, sending: undefined, outcome: { failed: false, text: action.note } };
    }
    case 'not-sent':
      return { ...state, sending: undefined, outcome: { failed: true, text: action.reason } };
  }
}
