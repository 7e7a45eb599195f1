// A whole goal on scripted members: how long its tasks take, and what is asked of the model on the way.
import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy } from '../../src/team/merging/state';
import { call } from '../support/script.mjs';
import { createCrew, sender, TEAMMATES, textOf } from './crew.mjs';
import { drawPlan, lowerBound } from './plans.mjs';
import { inWindow, nameIn } from './window.mjs';

const TASK_START = /^task-(\d+) is yours and has started \(revision (\d+)\)/m;

const idOf = (index) => `task-${index + 1}`;

/** The teammates are spawned last, so that the board is complete when the first task starts. */
const planningCalls = (plan) => [
  ...plan.map(({ blockers }, index) =>
    call('team_task_create', {
      subject: `Part ${index + 1}`,
      description: textOf(index),
      blocked_by: blockers.map(idOf),
      owner: 'anyone',
    }),
  ),
  call('team_create', { team_name: 'crew', members: TEAMMATES.map((name) => ({ name })) }),
];

/**
 * Work is the lead's planning turn, each request that brings a teammate a task, and the lead's report. Every other
 * request is overhead. The time runs from the start of the first task to the completion of the last.
 */
export function measureGoal({ scratch, tasks, seed }) {
  const plan = drawPlan(tasks, seed);
  const requests = { planning: 0, task: 0, report: 0, overhead: 0 };
  const changedAt = [];
  let team;

  function lead() {
    const { state } = team;
    if (state.roster[0].turn === 1) return requests.planning++ === 0 ? planningCalls(plan) : 'The work has begun.';
    requests[state.openTasks.size === 0 && requests.report === 0 ? 'report' : 'overhead']++;
    return 'Report.';
  }

  async function teammate({ messages }) {
    const [, number, revision] = TASK_START.exec(messages.at(-1).text ?? '') ?? [];
    requests[number ? 'task' : 'overhead']++;
    if (!number) return 'Done.';
    await sleep(plan[number - 1].ms);
    const task = { task_id: `task-${number}`, expected_revision: Number(revision) };
    return call('team_task_update', { ...task, action: 'complete', result: textOf(number), end_turn: true });
  }

  const answer = (request) => (nameIn(request) === 'lead' ? lead() : teammate(request));
  // The lead's context holds the whole board at any size.
  return inWindow({ scratch, answer, model: { maxInputTokens: 2000 * tasks } }, async (engine) => {
    engine.teams.onChange((change) => {
      team = change.team;
      if (change.events?.some(({ type }) => type === 'task-changed')) changedAt.push(performance.now());
    });
    const { state } = await engine.goal('Carry out the plan.');
    await team.until(() => !isBusy(state));
    if (requests.task !== tasks || state.goals[0].report === undefined) throw new Error('The goal was not met.');
    return { ms: changedAt.at(-1) - changedAt[0], bound: lowerBound(plan, TEAMMATES.length), requests };
  });
}

/**
 * The size in bytes of a teammate's first request, without its mail. It uses worktrees, whose prompt is the longer one.
 */
export function measurePrompt({ scratch }) {
  let first;
  function answer(request) {
    first ??= request;
    return 'Done.';
  }
  return inWindow({ scratch, answer, settings: { isolation: 'worktree' } }, async ({ callTool, teams }) => {
    await createCrew(callTool);
    await sender(callTool, 'wakeup')();
    await teams.current.until(() => first !== undefined);
    return { text: Buffer.byteLength(first.messages[0].text), tools: Buffer.byteLength(JSON.stringify(first.tools)) };
  });
}
