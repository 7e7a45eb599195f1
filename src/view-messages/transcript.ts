import * as z from 'zod';
import { list, openFile, person, ready, stretch, updateOf } from './page';

const text = z.string();

const step = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('speech'), from: person, isMail: z.boolean(), text, isLong: z.boolean() }),
  /** A tool call, a briefing or a summary. It has its sections only while it is unfolded. */
  z.object({
    kind: z.literal('fold'),
    title: text,
    state: z.enum(['note', 'open', 'done', 'failed']),
    sections: z.array(z.tuple([text, text])),
  }),
]);

const subject = person.extend({ team: text, icon: text, doing: text, about: text });

const parts = z.object({ subject: subject.nullable(), list: list.nullable() });

export const transcriptUpdate = updateOf<TranscriptParts, Step>(parts.partial(), step);

export const fromTranscript = z.discriminatedUnion('type', [
  ready,
  openFile,
  z.object({ type: z.literal('want'), stretch }),
]);

/** Whose transcript a page shows. The page keeps this, so that the host knows it after a reload. */
export const owner = z.object({ team: text, member: text });

export type FromTranscript = z.infer<typeof fromTranscript>;
export type Owner = z.infer<typeof owner>;
export type Step = z.infer<typeof step>;
export type TranscriptParts = z.infer<typeof parts>;
