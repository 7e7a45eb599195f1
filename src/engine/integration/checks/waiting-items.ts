// Describes what is waiting for the user, for the `needsUser` hook.
import { waitingHostsOf } from '../../../team/members/host-requests';
import type { Member, TeamState } from '../../../team/model/state';
import { pendingUserActions, type PendingUserAction } from '../../../team/pending-user-actions';
import type { Environment } from '../../ports/environment';

export interface WaitingItem {
  /** Stays the same for as long as the item is waiting. */
  id: string;
  kind: string;
  member?: string;
  /** One sentence, suitable for a notification. */
  text: string;
}

const PAUSES = {
  user: 'The team is paused.',
  restart: 'The team was interrupted, and is paused until you resume it.',
  budget: 'The team has spent its budget.',
  model: 'A model cannot be used.',
  git: 'The team cannot use its worktrees.',
  settings: "The repository's settings wait for your agreement.",
};

function describe(state: TeamState, action: PendingUserAction): WaitingItem {
  const { kind } = action;
  switch (action.kind) {
    case 'paused': {
      const { cause, detail = '' } = action.pause;
      return { id: `paused-${cause}`, kind, text: `${PAUSES[cause]} ${detail}`.trim() };
    }
    case 'approval': {
      const { id, member, subject } = action.approval;
      if (action.approval.kind !== 'host') return { id, kind, member, text: `${member} asks for approval: ${subject}` };
      // All the hosts that a member waits for are one question.
      const hosts = waitingHostsOf(state, member).join(', ');
      return { id: `hosts-${member}`, kind, member, text: `${member} asks to reach ${hosts}` };
    }
    case 'question': {
      const { id, from, content } = action.message;
      return { id, kind, member: from, text: `${from} asks: ${content}` };
    }
    case 'held': {
      const { member, reason } = action;
      return {
        id: `held-${member}`,
        kind,
        member,
        text: `${member} is paused because it is repeating itself. ${reason}.`,
      };
    }
    case 'project-commands':
      return { id: kind, kind, text: 'Muster asks which commands set up and check the project.' };
    case 'check-problem':
      return { id: kind, kind, text: "The project's setup or check has a problem." };
    case 'check-failed':
      return { id: kind, kind, text: `The whole change fails its check. ${action.verdict.summary}` };
    case 'lead-failed':
      return { id: kind, kind, text: `The lead has failed: ${action.error}` };
    case 'lead-mail':
      return { id: kind, kind, text: 'The team is idle, and its lead has unread messages.' };
    case 'stalled':
      return { id: kind, kind, text: 'The team has stopped before finishing.' };
  }
}

/**
 * Leaves out what the user need not be told: a pause that they asked for, the pause in which the `muster` command opens
 * a team, and idleness in a team that a program leads, which is normal between its calls.
 */
export function waitingItems(
  state: TeamState,
  atDialogs: { member: Member; text: string }[],
  runner: Environment['runner'],
): WaitingItem[] {
  const isNews = (action: PendingUserAction): boolean =>
    action.kind === 'paused'
      ? action.pause.cause !== 'user' && (action.pause.cause !== 'restart' || runner === 'window')
      : state.origin === 'user' || (action.kind !== 'stalled' && action.kind !== 'lead-mail');
  const dialogs = atDialogs.map(({ member: { name }, text }) => ({
    id: `dialog-${name}`,
    kind: 'dialog',
    member: name,
    text: `${name} is waiting for you at ${text}.`,
  }));
  const items = pendingUserActions(state)
    .filter(isNews)
    .map((action) => describe(state, action));
  return [...new Map(items.map((item) => [item.id, item])).values(), ...dialogs];
}
