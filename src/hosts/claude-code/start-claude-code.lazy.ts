// Launches a member's Claude Code, or joins the one that is running.
import type { AgentSeat, AgentSession, Program } from '../../engine/ports/agent';
import type { Runtime } from '../agent/cli';
import { prepareLaunch } from './launch';
import { ClaudeCodeSession } from './session';
import { meterSteps } from './steps';

export async function startClaudeCode(seat: AgentSeat, program: Program, runtime: Runtime): Promise<AgentSession> {
  await meterSteps(seat);
  const launch = seat.isRunning ? undefined : await prepareLaunch(seat, program, runtime);
  const session = new ClaudeCodeSession(seat);
  try {
    if (launch) await seat.openPane(launch);
    session.begin();
  } catch (error) {
    session.dispose();
    throw error;
  }
  return session;
}
