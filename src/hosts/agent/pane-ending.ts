// What the end of an agent's pane means for its member, and how long the user has to open it again.
import { notify } from '../../team/mail/mailbox';
import { terminalClosed } from '../../team/mail/notices';
import { loseAgent } from '../../team/members/agent-turns';
import { LEAD, MUSTER, USER } from '../../team/model/names';
import { openGoal, type Member, type TeamState } from '../../team/model/state';
import type { Activity } from '../../team/model/views';
import type { PaneEnding } from '../panes/pane';
import { isLaunchedInSandbox } from './launch-rights';
import type { MemberContext } from './member-context';

/** Closing the window closes its terminals too, a moment before Muster. That must not count as the user stopping a member. */
const CLOSING_WINDOW_MS = 2000;
/** The question in the tree view describes this time as "a minute". */
export const REOPEN_MS = 58_000;

const CLOSING: Activity = { status: 'waiting', text: 'its terminal to close' };
const CLOSED: Activity = { status: 'waiting', text: 'you to open its terminal again', isTerminalClosed: true };

const hasWorkToLose = (state: TeamState, member: Member): boolean =>
  state.working.has(member) ||
  (member.name === LEAD && openGoal(state) !== undefined) ||
  [...state.openTasks].some(({ owner }) => owner === member.name);

/**
 * Stops or fails the member after a grace period. `calledOff` cancels that, when the terminal is reopened or the member
 * is stopped.
 */
export async function loseAfterGrace(
  { team, member, driver, around: { env } }: MemberContext,
  ending: PaneEnding,
  calledOff: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([calledOff, team.closed]);
  const error = errorOf(ending, driver.title, isLaunchedInSandbox(member));
  async function wait(ms: number, activity: Activity): Promise<void> {
    const shown = { ...activity };
    team.activities.show(member, shown);
    await env.sleep(ms, signal).finally(() => {
      if (team.activities.of(member) === shown) team.activities.show(member, undefined);
    });
  }

  try {
    await wait(CLOSING_WINDOW_MS, CLOSING);
    if (error === undefined && hasWorkToLose(team.state, member)) {
      // Only a window has a button to reopen the terminal, so elsewhere the user gets a message.
      if (env.runner !== 'window')
        await team.commit(MUSTER, (change) => notify(change, USER, 'quiet', terminalClosed(member.name)));
      await wait(REOPEN_MS, CLOSED);
    }
  } catch (cause) {
    if (!signal.aborted) throw cause;
  }
  if (!signal.aborted) await team.commit(MUSTER, (change) => loseAgent(change, member, error));
}

/** Returns `undefined` if the user ended the agent. */
function errorOf(ending: PaneEnding, agent: string, isSandboxed: boolean): string | undefined {
  switch (ending.kind) {
    case 'closed':
      return undefined;
    case 'exited':
      return ending.code === 0
        ? undefined
        : `${agent} exited with code ${ending.code}. Run it in a terminal to see why, and check that it is logged in${isSandboxed ? ' and that its sandbox works' : ''}.`;
    case 'killed':
      return `${agent} was killed by ${ending.signal}.`;
    case 'unstarted':
      return `${agent} could not be started (${ending.error}). "Muster: Check Setup" says how to install it.`;
  }
}
