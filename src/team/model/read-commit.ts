// Validates what a journal holds. Compiled schemas take half the time, but compiling them all at once would block the
// editor, so each kind of event is compiled when it is first met.
import * as z from 'zod';
import { commit, teamEvent, type Commit, type TeamEvent } from './events';

const stamped = z.compile(commit.extend({ events: z.array(z.unknown()) }));
const typed = z.compile(z.object({ type: z.string() }));

type Reader = (stored: unknown) => TeamEvent;
const readers = new Map<string, Reader>();

function addReader(written: string): Reader {
  const option = teamEvent.options.find(({ shape }) => shape.type.value === written);
  if (!option) throw new Error(`there is no event of type ${JSON.stringify(written)}`);
  const schema: z.ZodType<TeamEvent> = z.compile(option);
  const type = option.shape.type.value;
  const reader: Reader = (stored) => {
    const event = schema.parse(stored);
    // The fold's switches tell the source's own string by its address, and a copy from JSON only letter by letter.
    event.type = type;
    return event;
  };
  readers.set(type, reader);
  return reader;
}

function readEvent(stored: unknown): TeamEvent {
  const { type } = typed.parse(stored);
  return (readers.get(type) ?? addReader(type))(stored);
}

/** Accepts just what the schema `commit` does, and throws for anything else. */
export function readCommit(stored: unknown): Commit {
  const { at, by, events } = stamped.parse(stored);
  return { at, by, events: events.map(readEvent) };
}
