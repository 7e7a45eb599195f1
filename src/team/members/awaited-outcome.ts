// The lead can end its turn with a tool call, which saves the request that it would spend on saying that it is waiting.
// It is woken to report once the outcome is known.
import { Refusal } from '../model/refusal';
import { jobsOf, tasksHeldBy, type Member, type TeamState } from '../model/state';

export const END_TURN = 'end_turn';

const hasActed = ({ transcript, finishedEntries }: Member): boolean =>
  transcript
    .slice(finishedEntries)
    .some((entry) => entry.kind === 'reply' && entry.calls.some(({ name }) => name !== END_TURN));

/** Refuses a wait that nothing would end, or that would only bring the lead what it has just been told. */
export function checkMayAwaitOutcome(state: TeamState, lead: Member): void {
  const isUnderWay =
    state.working.size > 1 || state.verifying.size + jobsOf(state, lead.name).length > 0 || state.questions.size > 0;
  if (isUnderWay) return;
  const [held] = tasksHeldBy(state, lead.name);
  if (held) {
    throw new Refusal(
      'INVALID_TRANSITION',
      `You still hold ${held.id} (revision ${held.revision}). Complete it with team_task_update, then call ${END_TURN}.`,
    );
  }
  if (!hasActed(lead))
    throw new Refusal(
      'INVALID_TRANSITION',
      'There is nothing to wait for. Go on, or reply with your report and no call.',
    );
}
