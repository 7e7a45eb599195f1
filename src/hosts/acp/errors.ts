// The errors that agents answer with.
import * as z from 'zod';
import { messageOf } from '../../team/model/refusal';
import { tellsOfLimit, TOO_MANY_REQUESTS } from '../agent/provider-limits';

/** The protocol's own code, and the HTTP status that Gemini passes on. */
const unauthenticated = z.object({ code: z.literal([-32000, 401]) });
const rateLimited = z.object({ code: z.literal(TOO_MANY_REQUESTS) });
/** The SDK turns what an agent throws into "Internal error", and puts the reason here. */
const detailed = z.object({ data: z.object({ details: z.string() }) });

export const isLoggedOut = (error: unknown): boolean => unauthenticated.safeParse(error).success;

export const explain = (error: unknown): string => detailed.safeParse(error).data?.data.details ?? messageOf(error);

/** The protocol has no code for a limit, and only Gemini passes on the HTTP status. */
export const isLimit = (error: unknown): boolean =>
  rateLimited.safeParse(error).success || tellsOfLimit(explain(error));
