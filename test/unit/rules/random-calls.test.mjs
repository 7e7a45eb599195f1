import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TeamStore } from '../../../src/engine/storage/store';
import { openTeam } from '../../support/stage.mjs';
import { ReferenceTeam, TEAMMATES } from './reference-team.mjs';

const ACTIONS = ['claim', 'complete', 'release', 'edit', 'set_dependencies', 'reassign', 'reopen', 'delete'];
const TOOLS = {
  create: 'team_task_create',
  update: 'team_task_update',
  send: 'send_message',
  broadcast: 'broadcast_message',
  read: 'read_inbox',
};

const weighted = (weights) => fc.constantFrom(...Object.entries(weights).flatMap(([key, n]) => Array(n).fill(key)));
const person = fc.constantFrom('lead', 'user', ...TEAMMATES);
const taskId = fc.integer({ min: 1, max: 5 }).map((number) => `task-${number}`);
const step = fc.record({
  kind: weighted({ create: 5, update: 22, send: 2, broadcast: 1, read: 1, togglePause: 1 }),
  as: person,
  other: fc.constantFrom('lead', 'user', 'nobody', ...TEAMMATES),
  action: fc.constantFrom('claim', 'complete', ...ACTIONS),
  id: taskId,
  isStale: fc.nat(9).map((number) => number === 0),
  owner: fc.constantFrom(undefined, undefined, 'anyone', 'anyone', 'lead', ...TEAMMATES),
  blockers: fc.uniqueArray(taskId, { maxLength: 2 }),
  delivery: weighted({ quiet: 3, wakeup: 1 }),
});

function inputOf({ kind, as, other, action, id, isStale, owner, blockers, delivery }, reference, content) {
  const expected_revision = (reference.find(id)?.revision ?? 1) - Number(isStale);
  return {
    create: { subject: content, owner, blocked_by: blockers },
    update: { task_id: id, expected_revision, action, subject: content, owner, blocked_by: blockers },
    send: { recipient: other, content, delivery },
    broadcast: { content },
    read: { agent_name: other === 'nobody' ? as : other },
  }[kind];
}

function expectAgreement(stage, reference) {
  const { tasks, messages, working } = stage.team.state;
  const essence = ({ id, revision, status, owner, createdBy, blockedBy, ready }) => ({
    id,
    revision,
    status,
    owner,
    createdBy,
    blockedBy,
    ready,
  });
  expect([...tasks.keys()].map(stage.task).map(essence)).toEqual(
    reference.tasks.map((task) => essence({ ...task, ready: reference.isReady(task) })),
  );
  expect(
    messages
      .filter(({ from }) => from !== 'muster')
      .map(({ from, to, content, delivery, state }) => ({ from, to, content, delivery, seen: state === 'seen' })),
  ).toEqual(reference.mail);
  expect(new Set([...working].map(({ name }) => name))).toEqual(reference.working);
}

test(
  'random calls agree with a simple model, and the journal replays to the live state',
  { timeout: 120_000 },
  async () => {
    const outcomes = new Set();
    const run = async (steps) => {
      const stage = await openTeam(TEAMMATES);
      const reference = new ReferenceTeam();
      for (const [index, one] of steps.entries()) {
        if (one.kind === 'togglePause') {
          reference.paused = !reference.paused;
          await (reference.paused ? stage.pause() : stage.resume());
        } else {
          const input = inputOf(one, reference, `text ${index}`);
          const { error } = await stage.callTool(TOOLS[one.kind], input, { as: one.as });
          expect(error?.code, `step ${index}`).toBe(reference[one.kind](one.as, input));
          outcomes.add(error?.code ?? input.action ?? one.kind);
        }
        reference.settle();
        expectAgreement(stage, reference);
      }

      await stage.pause();
      const { id, state, env } = stage.team;
      await stage.teams.close();
      expect((await new TeamStore(stage.storage, env).read(id, { kind: 'elsewhere' })).state).toEqual(state);
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 120, size: 'max' }), run), {
      seed: 2026,
      numRuns: 60,
    });

    const refusals = [
      'NOT_FOUND',
      'NOT_ALLOWED',
      'STALE_REVISION',
      'ALREADY_CLAIMED',
      'BLOCKED',
      'INVALID_TRANSITION',
      'DEPENDENCY_CYCLE',
      'HAS_DEPENDENTS',
    ];
    expect([...outcomes]).toEqual(expect.arrayContaining([...ACTIONS, ...refusals]));
  },
);
