import * as z from 'zod';
import { takeNews, waitForNews } from '../../engine/wait-for-news';
import { findMember } from '../../team/members/find-member';
import { sendMessage } from '../../team/mail/mailbox';
import { checkMayAwaitOutcome, END_TURN } from '../../team/members/awaited-outcome';
import { PLAN_TEAM } from '../../team/members/lone-lead';
import { todo } from '../../team/model/events';
import { checkTextSizes } from '../../team/model/limits';
import { hasAuthority, LEAD, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { interrupt } from '../../team/members/turn-endings';
import { words } from '../../team/model/text';
import { givesReceipts, hearNews } from '../receipts';
import { actingMember, defineTool, type Tool } from '../tool';

const interruptAgent = defineTool({
  name: 'interrupt_agent',
  description: 'Ends the turn of your subagent or, for the lead, of a teammate. Its mail and its task stay.',
  audience: 'everyone',
  effect: 'stops-work',
  input: { target: words.describe('Its name.') },
  run:
    ({ target }, { team, caller }) =>
    (change) => {
      const member = findMember(change.state, target);
      if (member.name === caller)
        throw new Refusal('INVALID_ARGUMENT', 'To end your own turn, reply without a tool call.');
      if (!hasAuthority(caller) && member.profile.parent !== caller) {
        throw new Refusal('NOT_ALLOWED', `Only the lead may interrupt ${member.name}. Send it a message instead.`);
      }
      const previousStatus = team.activities.viewOf(member).status;
      interrupt(change, member);
      return { previousStatus };
    },
});

const waitAgent = defineTool({
  name: 'wait_agent',
  description:
    'Waits until you have mail, a task changes or a member comes to rest. noProgress means that nobody is working. ' +
    'Ending your turn is cheaper: mail wakes you.',
  audience: 'roster',
  effect: 'waits',
  inChat: {
    description:
      'Waits until you have mail, a task changes or a member comes to rest. noProgress means that nobody is working. Nothing wakes you: while the team works, call this and then muster_read_inbox.',
  },
  input: { timeout_ms: z.int().min(10_000).max(3_600_000).optional().describe('30 s by default.') },
  async run({ timeout_ms: timeoutMs = 30_000 }, call) {
    const { team, caller, open, signal } = call;
    const watcher = { name: caller, isMember: caller !== USER && givesReceipts(call), isSession: open !== undefined };
    if (open) team.activities.show(actingMember(call), { status: 'waiting', text: 'the team' });
    const outcome = await waitForNews(call.env, team, watcher, timeoutMs, signal);
    return (change) => {
      const changes = takeNews(change, team, watcher);
      hearNews(change, call);
      const isQuiet = changes.length === 0;
      return { timedOut: isQuiet && outcome === 'timeout', noProgress: isQuiet && outcome === 'no-progress', changes };
    };
  },
});

const writeTodos = defineTool({
  name: 'write_todos',
  description: 'Replaces your own checklist, which the user sees. For work of many steps.',
  audience: 'session',
  effect: 'harmless',
  input: { todos: z.array(todo).max(100).describe('The whole list.') },
  run:
    ({ todos }, { caller }) =>
    (change) => {
      checkTextSizes({ checklist: JSON.stringify(todos) });
      change.emit({ type: 'todos-written', member: caller, todos });
      return `${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} done.`;
    },
});

const endTurn = defineTool({
  name: END_TURN,
  description:
    'As the last call of a reply, ends your turn unless an earlier call fails. Your edits are then checked, ' +
    'the team works, and you are woken with the outcome.',
  audience: 'session',
  effect: 'changes-team',
  offeredTo: (_team, { name }) => name === LEAD,
  input: { status: words.optional().describe('One line for the user on what is under way.') },
  run:
    ({ status }, call) =>
    (change) => {
      checkMayAwaitOutcome(change.state, actingMember(call));
      if (status) sendMessage(change, USER, { content: status, delivery: 'quiet' });
      return 'Your turn ends here, unless a call of this reply has failed or follows.';
    },
});

const planTeam = defineTool({
  name: PLAN_TEAM,
  description:
    'Gives you the tools for teammates, subagents and tasks. If you need them, call it beside a search for where the work lies.',
  audience: 'session',
  effect: 'changes-team',
  offeredTo: (_team, { name }) => name === LEAD,
  input: {},
  run: () => (change) => {
    if (!change.state.isTeamPlanned) change.emit({ type: 'team-planned' });
    return 'You have them now.';
  },
});

export const controlTools: Tool[] = [planTeam, endTurn, interruptAgent, waitAgent, writeTodos];
