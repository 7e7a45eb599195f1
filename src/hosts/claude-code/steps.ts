// Answers the hook that ends each of Claude Code's steps: charges what it used, and holds it while it may not go on.
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { AgentSeat } from '../../engine/ports/agent';
import { RunningTotals } from '../agent/running-totals';
import { answerStep } from '../agent/step-hook';
import { readSpent } from './plugin';
import { Step } from './step-call';
import { TranscriptUsage } from './transcript-usage';

const LAUNCHED_AT = 'launchedAt';
/** Claude Code writes its transcript a moment late, so the hook can come before the reply that it follows. */
const LOOKS = 20;
const LOOK_AGAIN_MS = 50;

/** Call it before the launch. */
export async function meterSteps(seat: AgentSeat): Promise<void> {
  const launchedAt = seat.isRunning ? Number(seat.notes[LAUNCHED_AT] ?? Date.now()) : Date.now();
  const usage = new TranscriptUsage(launchedAt);
  const totals = new RunningTotals(seat);
  const reading = new PQueue({ concurrency: 1 });

  async function charge(transcript: string): Promise<void> {
    for (let look = 1; !(await usage.read(transcript)) && look < LOOKS; look++) await sleep(LOOK_AGAIN_MS);
    await totals.report(usage.totals, readSpent(seat.folder));
  }

  seat.onHook(async (_, body, hungUp) => {
    const { transcript, needsLeave } = Step.parse(body);
    await reading.add(() => charge(transcript));
    return answerStep(seat, needsLeave, hungUp);
  });
  if (!seat.isRunning) await seat.remember({ [LAUNCHED_AT]: String(launchedAt) });
}
