// The limits that the docs state. `attempt` uses a given amount of a limit, and returns the result of each call that it
// makes.
import { writeFiles } from '../../support/repository.mjs';

const KIB = 1024;
const MIB = 1024 * KIB;

/** A text of that many bytes, in about half as many characters. */
const textOf = (bytes) => 'é'.repeat(bytes >> 1) + 'x'.repeat(bytes & 1);

async function repeat(times, call) {
  const results = [];
  for (let done = 0; done < times; done += 500) {
    results.push(...(await Promise.all(Array.from({ length: Math.min(500, times - done) }, (_, n) => call(done + n)))));
  }
  return results;
}

const textLimit = (tool, field, others) => ({
  [`the ${field} of ${tool}`]: {
    at: 256 * KIB,
    farOver: 64 * MIB,
    code: 'LIMIT',
    attempt: ({ callTool }, bytes) => callTool(tool, { ...others, [field]: textOf(bytes) }),
  },
});

/** The team already has one teammate, ann. */
const teammates = (at, maxTeammates) => ({
  at: at - 1,
  farOver: 1000,
  code: 'LIMIT',
  settings: maxTeammates && { maxTeammates },
  attempt: ({ callTool }, size) => repeat(size, (n) => callTool('spawn_teammate', { name: `m${n}` })),
});

const roleFile = (at, textWith) => ({
  at,
  farOver: 64 * MIB,
  code: 'INVALID_ARGUMENT',
  attempt({ callTool, root }, bytes) {
    writeFiles(root, { '.claude/agents/big.md': textWith(bytes) });
    return callTool('spawn_teammate', { name: 'bob', role: 'big' });
  },
});

const HELP = { description: 'help', prompt: 'Help.' };

export const LIMITS = {
  ...textLimit('send_message', 'content', { recipient: 'ann' }),
  ...textLimit('broadcast_message', 'content'),
  ...textLimit('followup_task', 'message', { target: 'ann' }),
  ...textLimit('assign_task', 'task_description', { member_name: 'ann' }),
  ...textLimit('team_task_create', 'description', { subject: 'work' }),
  ...textLimit('team_task_update', 'result', { task_id: 'task-1', expected_revision: 2, action: 'complete' }),
  "a member's name": {
    at: 64,
    farOver: 16 * MIB,
    code: 'INVALID_ARGUMENT',
    attempt: ({ callTool }, length) => callTool('spawn_teammate', { name: 'n'.repeat(length) }),
  },
  'tasks beside task-1': {
    at: 9999,
    farOver: 20_000,
    code: 'LIMIT',
    attempt: ({ callTool }, size) =>
      repeat(size, (n) => callTool('team_task_create', { subject: 'work', blocked_by: [`task-${n + 1}`] })),
  },
  'write scopes': {
    at: 256,
    farOver: 1_000_000,
    code: 'LIMIT',
    attempt: ({ callTool }, length) =>
      callTool('team_task_create', { subject: 'work', write_scopes: Array.from({ length }, (_, n) => `${n}`) }),
  },
  'undelivered messages': {
    at: 10_000,
    farOver: 20_000,
    code: 'LIMIT',
    attempt: ({ callTool }, size) =>
      repeat(size, () => callTool('send_message', { recipient: 'ann', content: 'x', delivery: 'quiet' })),
  },
  'teammates by default': teammates(16),
  'teammates whatever the setting': teammates(64, 10_000),
  'running subagents': {
    at: 16,
    farOver: 1000,
    code: 'LIMIT',
    attempt: ({ callTool }, size) => repeat(size, () => callTool('subagent', HELP)),
  },
  'nested subagents': {
    at: 3,
    farOver: 1000,
    code: 'LIMIT',
    async attempt({ callTool }, depth) {
      const results = [];
      for (let as = 'ann'; results.length < depth; as = results.at(-1).value?.subagentId ?? as) {
        results.push(await callTool('subagent', HELP, { as }));
      }
      return results;
    },
  },
  'a role file': roleFile(MIB, textOf),
  "a role file's header": roleFile(
    32 * KIB,
    (bytes) => `---\ndescription: ${textOf(bytes - 'description: '.length)}\n---`,
  ),
  'a page of tasks': {
    at: 100,
    farOver: Number.MAX_SAFE_INTEGER,
    code: 'INVALID_ARGUMENT',
    attempt: ({ callTool }, limit) => callTool('team_task_list', { limit }),
  },
  'the longest wait': {
    at: 3_600_000,
    farOver: Number.MAX_SAFE_INTEGER,
    code: 'INVALID_ARGUMENT',
    attempt: ({ callTool }, timeout_ms) => callTool('wait_agent', { timeout_ms }),
  },
  'the shortest wait, counted downwards': {
    at: -10_000,
    farOver: 1e9,
    code: 'INVALID_ARGUMENT',
    attempt: ({ callTool }, ms) => callTool('wait_agent', { timeout_ms: -ms }),
  },
};
