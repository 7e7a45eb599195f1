// What must hold of a team's state. It is worked out from the plain lists, and not from the indexes that the rules use.
import assert from 'node:assert/strict';
import { pendingUserActions } from '../../../src/team/pending-user-actions';
import { callsOf, mailOf } from '../transcripts.mjs';

const isGone = ({ life }) => life === 'stopped' || life === 'failed';
const isOpen = ({ status }) => status !== 'completed' && status !== 'deleted';

/** Checks what must hold at every moment. */
export function checkState(state, { budget }) {
  const tasks = [...state.tasks.values()];
  for (const member of state.members.values()) {
    const { name, profile } = member;
    callsOf(member);
    const given = new Set(mailOf(member));
    for (const message of state.messages.filter(({ to }) => to === name)) {
      assert(
        message.state === 'seen' || given.has(message) === (message.state === 'delivered'),
        `${message.id} shows as ${message.state}`,
      );
    }
    assert(state.working.has(member) || member.openCalls.length === 0, `unanswered: ${name} rests with a call open`);
    // The user starts subagents in the lead's name, also when the lead has failed.
    if (profile.parent && profile.parent !== 'lead' && isGone(state.members.get(profile.parent)))
      assert(isGone(member), `${name} outlives its parent`);
    if (!isGone(member)) continue;
    assert(!state.working.has(member), `${name} has gone, and works`);
    assert(
      !tasks.some((task) => task.owner === name && task.status === 'in_progress'),
      `${name} has gone, and holds a task`,
    );
  }
  assert.deepEqual(
    new Set(tasks.filter(isOpen).map(({ id }) => id)),
    new Set([...state.openTasks].map(({ id }) => id)),
  );
  assert(state.budget.used.requests <= budget.requests + state.budget.raisedBy.requests, 'the budget is overspent');
}

/** Whether the member's turn is waiting for the user, directly or through another member. */
function hasReasonToWait(state, { hold, openCalls: [call] }) {
  if (hold !== undefined || (call?.approval && !call.approval.answer)) return true;
  return (call?.job?.status === 'running' || call?.name === 'wait_agent') && pendingUserActions(state).length > 0;
}

/**
 * Checks what must hold when nothing is left to happen, and returns whether the team has finished. If it has not, it
 * must be waiting for the user and must show that.
 */
export function checkRest(state) {
  const tasks = [...state.tasks.values()];
  const needs = pendingUserActions(state);
  if (!state.pause && !state.archived) {
    for (const member of state.working)
      assert(hasReasonToWait(state, member), `stuck: ${member.name} works on nothing`);
    const idle = [...state.members.values()].filter(
      (member) => member.life === 'live' && member.profile.host !== 'outside' && !state.working.has(member),
    );
    for (const { name, lastTurn } of idle) {
      const mail = state.messages.find((one) => one.to === name && one.state === 'queued' && one.delivery === 'wakeup');
      assert(!mail || lastTurn?.interrupted || name.includes('.'), `stuck: ${mail?.id} has not woken ${name}`);
      const own = tasks.filter(({ owner }) => owner === name);
      const ready = own.find(
        ({ status, blockedBy }) => status === 'pending' && !blockedBy.some((id) => isOpen(state.tasks.get(id))),
      );
      assert(!ready || own.some(({ status }) => status === 'in_progress'), `stuck: ${ready?.id} has not started`);
    }
  }
  if (needs.length > 0) return false;
  // Only the last goal needs a report, because a goal that the user cancelled and replaced never gets one.
  const isDone = !tasks.some(isOpen) && state.goals.slice(-1).every(({ report }) => report !== undefined);
  assert(isDone || state.archived, 'stuck: work is left, and the user is not asked');
  assert(
    state.working.size + state.runningJobs.size === 0,
    'stuck: a turn or a job is left, and the user is not asked',
  );
  return true;
}

/** Maps and sets as lists, and no field that is undefined, since JSON stores none. */
export function plainly(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Symbol.iterator in value) return Array.from(value, plainly);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (field === undefined ? [] : [[key, plainly(field)]])),
  );
}
