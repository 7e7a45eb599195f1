// A member can end its turn with a call, and so needs no request only to say that it is done.
import * as z from 'zod';
import { END_TURN } from '../../team/members/awaited-outcome';
import { isTeammate, isTurnUntouched, type Member } from '../../team/model/state';

const completingCall = z.object({
  name: z.literal('team_task_update'),
  input: z.object({ action: z.literal('complete'), end_turn: z.literal(true), result: z.string().nullish() }),
});

/**
 * Returns the member's closing text, if its latest reply ended with such a call and none of the reply's calls failed.
 * The lead's text is empty, because its report is still to come.
 */
export function closingTextOf(member: Member): string | undefined {
  if (isTurnUntouched(member)) return undefined;
  const reply = member.transcript.findLast((entry) => entry.kind !== 'result' || entry.failed);
  if (reply?.kind !== 'reply') return undefined;
  const last = reply.calls.at(-1);
  if (last?.name === END_TURN) return '';
  const { data } = completingCall.safeParse(last);
  return data && isTeammate(member) ? (data.input.result ?? reply.text) : undefined;
}
