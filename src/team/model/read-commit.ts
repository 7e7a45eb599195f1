// Validates what a journal holds. Compiled schemas take half the time, but compiling them all at once would block the
// editor, so each kind of event is compiled when it is first met.
import * as z from 'zod';
import { commit, teamEvent, type Commit, type TeamEvent } from './events';

const stamped = z.compile(commit.extend({ events: z.array(z.unknown()) }));
const typed = z.compile(z.object({ type: z.string() }));

const compiled = new Map<string, z.ZodType<TeamEvent>>();

function schemaOf(type: string): z.ZodType<TeamEvent> {
  const known = compiled.get(type);
  if (known) return known;
  const option = teamEvent.options.find(({ shape }) => shape.type.value === type);
  if (!option) throw new Error(`there is no event of type ${JSON.stringify(type)}`);
  const schema = z.compile(option);
  compiled.set(type, schema);
  return schema;
}

const readEvent = (stored: unknown): TeamEvent => schemaOf(typed.parse(stored).type).parse(stored);

/** Accepts just what the schema `commit` does, and throws for anything else. */
export function readCommit(stored: unknown): Commit {
  const { at, by, events } = stamped.parse(stored);
  return { at, by, events: events.map(readEvent) };
}
