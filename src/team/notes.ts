// Short findings that every member is told, so that nothing is learnt twice.
import type { Change } from './model/change';
import { notify } from './mail/mailbox';
import { USER } from './model/names';
import { Refusal } from './model/refusal';
import { known, type TeamNote, type TeamState } from './model/state';

export const MAX_NOTE_CHARS = 500;
/** Every note costs tokens in every request of every member, so members are told only the newest ones. */
const MAX_TOLD = 30;

export const currentNotes = ({ notes }: TeamState): TeamNote[] => notes.slice(-MAX_TOLD);

/** The user gets a copy as mail. A note that the team has already is not added again. */
export function addNote(change: Change, written: string): TeamNote {
  const { state, by: author } = change;
  const text = written.replace(/\s+/g, ' ').trim();
  if (text.length > MAX_NOTE_CHARS) {
    const advice = 'Keep the finding, and name the file that has the details.';
    throw new Refusal('LIMIT', `A note has at most ${MAX_NOTE_CHARS} characters, not ${text.length}. ${advice}`);
  }
  const same = currentNotes(state).find((note) => note.text === text);
  if (same) return same;
  change.emit({ type: 'note-added', author, text });
  if (author !== USER) notify(change, USER, 'quiet', `${author} added a note for the team: ${text}`);
  return known(state.notes.at(-1), 'a note');
}
