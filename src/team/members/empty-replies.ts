// Decides when a member, on any host, may not end its turn with an empty reply.
import { pause } from '../budget';
import { notify } from '../mail/mailbox';
import type { Change } from '../model/change';
import { LEAD, MUSTER, USER } from '../model/names';
import { inboxOf, jobsOf, openGoal, type Member, type TeamState } from '../model/state';

export const AFTER_EMPTY_REPLY =
  'Your last reply was empty. If work is left, go on with it. If you are done, write your report now. If you are waiting, say for what.';

const TRIES = 3;

/** Whether something that is under way will wake the member again. */
function willBeWoken(state: TeamState, member: Member): boolean {
  const others = [...state.working].filter((other) => other !== member);
  return (
    jobsOf(state, member.name).some(({ subagent }) => subagent !== undefined) ||
    (member.name === LEAD &&
      (state.questions.has(LEAD) ||
        state.verifying.size > 0 ||
        others.some(({ name }) => state.openTasks.size > 0 || member.awaiting.has(name))))
  );
}

function hasJustReported({ transcript, finishedEntries }: Member): boolean {
  const index = transcript.findLastIndex((entry) => entry.kind !== 'result' || entry.failed);
  const entry = index >= finishedEntries ? transcript[index] : undefined;
  return entry?.kind === 'reply' && entry.calls.at(-1)?.name === 'report';
}

/**
 * Whether an empty reply would make unfinished work look done, or leave the user unanswered. A teammate may always
 * reply with nothing: if it owes a report, `collectReport` reminds it and then tells the lead.
 */
export function owesWords(state: TeamState, member: Member): boolean {
  if (member.profile.parent !== undefined) return !hasJustReported(member) && !willBeWoken(state, member);
  if (member.name !== LEAD || !openGoal(state)) return false;
  const unanswered = [...inboxOf(state, LEAD).delivered];
  return unanswered.some(({ from, delivery }) => from === USER && delivery === 'wakeup') || !willBeWoken(state, member);
}

/** How often the member has been asked for a reply since it last said or did something. */
function timesAsked({ transcript }: Member): number {
  const last = transcript.findLastIndex((entry) => entry.kind === 'reply' && (entry.text.trim() || entry.calls.length));
  return transcript
    .slice(last + 1)
    .flatMap((entry) => (entry.kind === 'mail' ? entry.messages : []))
    .filter(({ from, content }) => from === MUSTER && content === AFTER_EMPTY_REPLY).length;
}

/**
 * Gives an agent another turn, since Muster cannot repeat an agent's request. The team pauses if that does not help.
 */
export function askAgainForWords(change: Change, member: Member): void {
  if ((timesAsked(member) + 1) % TRIES === 0) {
    const detail = `${member.name} keeps giving empty replies. The work is not finished. Check its agent for a problem, then resume the team.`;
    pause(change, { cause: 'model', detail });
  }
  notify(change, member.name, 'wakeup', AFTER_EMPTY_REPLY);
}
