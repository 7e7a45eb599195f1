// A transcript holds all that a member has seen and done. Its context is the part that its model is still shown.
import type { EventOf } from '../model/events';
import { isTurnUntouched, memberOf, type ContextEntry, type Entry, type Member, type TeamState } from '../model/state';

export function record(member: Member, entry: Entry): void {
  member.transcript.push(entry);
  member.context.push(entry);
}

export function addBriefing(state: TeamState, { member: name, text, edition, images }: EventOf<'briefed'>): void {
  const member = memberOf(state, name);
  // A briefing alone does not begin a turn's work.
  if (isTurnUntouched(member)) member.finishedEntries++;
  if (member.prompt === undefined) member.transcript.push({ kind: 'briefing', text });
  else record(member, { kind: 'briefing', text, ...(images && { images }) });
  member.prompt ??= text;
  member.briefedOn = edition;
  member.rejoined = false;
}

export function addInterruptedReply(state: TeamState, { member: name, text }: EventOf<'reply-interrupted'>): void {
  const member = memberOf(state, name);
  // The reply belongs to the interrupted turn, even if the next turn has already started.
  if (isTurnUntouched(member)) member.finishedEntries++;
  record(member, { kind: 'reply', text, calls: [], isInterrupted: true });
}

export function compact(state: TeamState, event: EventOf<'compacted'>): void {
  const member = memberOf(state, event.member);
  const summary: Entry = { kind: 'summary', text: event.summary };
  member.transcript.push(summary);
  member.context = [summary, ...member.context.slice(event.dropped).filter(({ kind }) => kind !== 'briefing')];
  member.prompt = event.prompt;
  member.briefedOn = event.edition;
  // These files are no longer in the member's context, so it must read one again before overwriting it.
  for (const [path, { digest }] of member.seenFiles) member.seenFiles.set(path, { digest, whole: false });
}

/** The finished turns of `source`, for a member that is forked from it. */
export function inheritance({ context, transcript, finishedEntries }: Member): ContextEntry[] {
  const unfinished = new Set<ContextEntry>(transcript.slice(finishedEntries));
  const history = context.filter(
    (entry) =>
      entry.kind === 'summary' || (entry.kind !== 'briefing' && entry.kind !== 'fork' && !unfinished.has(entry)),
  );
  return history.length > 0 ? [{ kind: 'fork', edge: 'start' }, ...history, { kind: 'fork', edge: 'end' }] : [];
}
