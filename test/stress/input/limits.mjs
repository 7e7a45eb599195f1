// A case is one limit, tried at its size, one past it, and far over. Or it is one field of one tool, given far too much.
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { modelInfo, openEngine } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { capped } from './caps.mjs';
import { LIMITS } from './limit-table.mjs';

const MIB = 1024 * 1024;
const MAX_REFUSAL_CHARS = 20_000;

/** A team of ann, whose model never answers, and task-1, which the lead has claimed. */
async function withTeam(folders, settings, use) {
  const models = [modelInfo('test/vast', { maxInputTokens: 4_000_000 })];
  const engine = await openEngine({ ...folders, settings, models, script: () => new Promise(() => {}) });
  const { callTool, teams } = engine;
  await callTool('team_create', { team_name: 'crew', members: [{ name: 'ann' }] });
  await callTool('team_task_create', { subject: 'work' });
  await callTool('team_task_update', { task_id: 'task-1', expected_revision: 1, action: 'claim' });
  const outcome = await use({ ...engine, root: folders.root });
  await teams.close();
  assert.deepEqual(engine.faults, []);
  return outcome;
}

const storedIn = (storage) =>
  readdirSync(storage, { recursive: true })
    .filter((path) => path.endsWith('.jsonl'))
    .reduce((sum, path) => sum + statSync(join(storage, path)).size, 0);

function checkRefusal({ code, message }) {
  assert(message.length <= MAX_REFUSAL_CHARS, `a ${code} of ${message.length} characters`);
}

const limitCase =
  (name, { at, farOver, code, settings, attempt }, size) =>
  ({ folders, count }) =>
    withTeam(folders, settings, async (engine) => {
      const results = [await capped(`${name} at ${size}`, () => attempt(engine, size))].flat();
      const errors = results.flatMap(({ error }) => error ?? []);
      errors.forEach(checkRefusal);
      // If each call adds one item, all calls up to the limit must succeed, and all later ones must be refused.
      const refusals = results.length > 1 ? Math.max(size - at, 0) : Number(size > at);
      assert.deepEqual(
        errors.map((error) => error.code),
        Array(refusals).fill(code),
        `${name} at ${size} of ${at}: ${errors[0]?.message}`,
      );
      count({ accepted: size <= at, refused: size > at, 'far over': size === farOver });
    });

/** Valid values for each tool's other fields, where an arbitrary word would be refused. */
const GOOD = {
  recipient: 'ann',
  target: 'ann',
  member_name: 'ann',
  agent_name: 'ann',
  task_id: 'task-1',
  expected_revision: 2,
  action: 'edit',
};

const EXCESSES = {
  string: () => ['x'.repeat(16 * MIB), `x${' '.repeat(16 * MIB)}x`],
  array: () => [['x'.repeat(16 * MIB)], Array.from({ length: 200_000 }, (_, n) => `task-${n}`)],
  integer: () => [Number.MAX_SAFE_INTEGER, -1, 1e308],
};

/**
 * Whatever the tool answers, the answer must be quick and short, and the tool may store no more than the limit on a
 * text.
 */
const excessCase =
  ({ name, inputSchema: { properties, required = [] } }, field) =>
  async ({ folders, count }) => {
    const others = Object.fromEntries(required.map((key) => [key, GOOD[key] ?? 'word']));
    for (const [index, value] of EXCESSES[properties[field].type]().entries()) {
      const storage = join(folders.storage, String(index));
      await withTeam({ ...folders, storage }, {}, async ({ callTool, teams }) => {
        if (name === 'team_create') await callTool('team_shutdown');
        const signal = AbortSignal.timeout(1000);
        const { error } = await capped(`${field} of ${name}`, () =>
          callTool(name, { ...others, [field]: value }, { signal }),
        );
        if (error) checkRefusal(error);
        await teams.close();
        assert(storedIn(storage) < MIB, `${name} has stored ${storedIn(storage)} bytes for its ${field}`);
        count({ 'excessive fields': 1 });
      });
    }
  };

/** A call's input is stored as the model gave it. However deep, it gets its result, and the team can be opened again. */
const nestingCase =
  (depth) =>
  async ({ folders, count }) => {
    const input = JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
    const engine = await openEngine({
      ...folders,
      script: ({ step }) => (step === 0 ? call('read_goal', input) : 'Done.'),
    });
    const team = await engine.goal('work');
    await team.until(() => team.state.working.size === 0);
    await engine.teams.close();
    const { teams, faults } = await openEngine(folders);
    const [{ state, whyReadOnly }] = teams.all();
    await teams.close();
    assert.deepEqual([engine.faults, faults, whyReadOnly, state.goals[0].report], [[], [], undefined, 'Done.']);
    count({ 'nested inputs': 1 });
  };

export async function listCases({ folders }) {
  const tools = await withTeam(folders, {}, ({ toolbox, teams }) => toolbox.callableBy(teams.current, 'user', false));
  return [
    ...Object.entries(LIMITS).flatMap(([name, limit]) =>
      [limit.at, limit.at + 1, limit.farOver].map((size) => limitCase(name, limit, size)),
    ),
    ...[10, 100, 1000, 3000, 5000, 7000, 100_000].map(nestingCase),
    ...tools.flatMap((tool) =>
      Object.keys(tool.inputSchema.properties)
        .filter((field) => tool.inputSchema.properties[field].type in EXCESSES)
        .map((field) => excessCase(tool, field)),
    ),
  ];
}
