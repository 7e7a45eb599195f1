// A teammate can end its turn with the call that completes its task, and so needs no request only to say that it is done.
import * as z from 'zod';
import { isTeammate, isTurnUntouched, type Member } from '../../team/model/state';

const closingCall = z.object({
  name: z.literal('team_task_update'),
  input: z.object({ action: z.literal('complete'), end_turn: z.literal(true), result: z.string().nullish() }),
});

/** Its closing text, if its latest reply ended with that call and none of the reply's calls failed. */
export function closingTextOf(member: Member): string | undefined {
  if (!isTeammate(member) || isTurnUntouched(member)) return undefined;
  const reply = member.transcript.findLast((entry) => entry.kind !== 'result' || entry.failed);
  if (reply?.kind !== 'reply') return undefined;
  const { data } = closingCall.safeParse(reply.calls.at(-1));
  return data && (data.input.result ?? reply.text);
}
