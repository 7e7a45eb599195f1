// The setup, the check and the hook in a real sandbox. Every server and token here is the test's own.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { allowRequest, refuseRequest } from '../../src/app/user-actions/answers';
import * as answers from '../../src/app/user-actions/sandbox-answers';
import { questionsOf } from '../../src/presentation/questions';
import { scratchFolder } from '../support/rig.mjs';
import { sandboxRuntime } from '../support/sandbox.mjs';
import { problemOf, tried } from '../unit/merging/checked-project.mjs';
import { openWorkshop, run, write } from '../unit/merging/workshop.mjs';

const goal = 'the goal';
const runtime = await sandboxRuntime();

/** With settings as the user writes them, so that their answers take effect. */
const surroundingsWith = (user) => ({
  runtime,
  settings: { get: (key) => ({ user: user[key] }) },
  adjustSettings: (read) => ({ ...read, review: 'off' }),
});

const openWith = (user, options) => openWorkshop({ goal, ...options, surroundings: surroundingsWith(user) });
const openSandboxed = (user, options) => openWith({ permissions: 'sandbox', ...user }, options);
const questionOf = ({ team }) => questionsOf(team)[0];
const buttonsOf = (shop) => questionOf(shop).buttons.map(({ title }) => title);

/** With a `token`, it refuses a request that lacks it. Gives its host. */
async function serve(token) {
  const server = createServer(({ headers }, response) =>
    response.writeHead(token === undefined || headers.authorization === token ? 200 : 401).end(),
  );
  onTestFinished(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `localhost:${server.address().port}`;
}

test.for([
  ['sandbox', ''],
  ['auto', 'check hook setup whole'],
])("with %s, the user's folder gets these files from their commands: %j", async ([permissions, written]) => {
  const mark = (name) => `touch "$MUSTER_REPOSITORY/.git/${name}"; true`;
  const hooks = { taskCompleted: `grep -q taskCompleted && { ${mark('hook')}; }` };
  const user = { permissions, setup: mark('setup'), check: mark('check'), finalCheck: mark('whole'), hooks };
  const shop = await openWith(user, { goal: undefined });
  expect((await shop.deliver('ann', write('b.txt', 'b'))).verdict.outcome).toBe('passed');
  await shop.until(({ finalCheck }) => finalCheck.verdict);

  const names = ['check', 'hook', 'setup', 'whole'].filter((name) => existsSync(join(shop.root, '.git', name)));
  expect(names.join(' ')).toBe(written);
});

test("a member's commands find what its setup has cached, and the check does not find what they cache", async () => {
  const setup = 'mkdir -p "$npm_config_cache" && touch "$npm_config_cache/installed"';
  const shop = await openSandboxed({ setup, check: 'cd "$npm_config_cache" && ls' }, { goal: undefined });
  const { verdict } = await shop.deliver(
    'ann',
    run('cd "$npm_config_cache" && mv installed planted && cd - && touch b'),
  );
  expect(verdict).toMatchObject({ outcome: 'passed', output: 'installed' });
});

test("a local database that the check needs is named, and the user's one answer opens it", async () => {
  const database = await serve();
  const shop = await openSandboxed({ check: `curl -sS http://${database}` });
  const problem = await problemOf(shop);
  expect(questionOf(shop).sentence).toContain(`The check fails in the sandbox. You can allow reaching ${database} for`);
  expect(buttonsOf(shop).slice(0, 2)).toEqual(['Allow and Retry', 'Run Outside the Sandbox']);

  await answers.allowBlocked(shop.muster, shop.team, problem);
  await tried(shop);
  expect(shop.needs()).toEqual([]);
});

test('a check runs outside only once the user lets it, and the setup stays inside', async () => {
  const folder = scratchFolder();
  const shop = await openSandboxed({ setup: `touch ${folder}/setup; true`, check: `touch ${folder}/check` });
  const problem = await problemOf(shop);
  expect(existsSync(join(folder, 'check'))).toBe(false);

  await answers.runOutsideSandbox(shop.muster, shop.team, problem);
  await tried(shop);
  expect(shop.needs()).toEqual([]);
  expect(['setup', 'check'].filter((name) => existsSync(join(folder, name)))).toEqual(['check']);
});

test('a check that fails outside too says so, and goes back into the sandbox', async () => {
  const shop = await openSandboxed({ check: 'false' });
  await answers.runOutsideSandbox(shop.muster, shop.team, await problemOf(shop));
  await tried(shop);
  expect(questionOf(shop).sentence).toContain('so the sandbox is not the cause');

  await answers.useSandbox(shop.muster);
  await tried(shop);
  expect(shop.state.trial.problem.sandbox).toBe('inside');
});

test("a registry's token is offered, and reaches the setup alone", async () => {
  const registry = await serve('made-up');
  vi.stubEnv('NPM_TOKEN', 'made-up');
  onTestFinished(vi.unstubAllEnvs);
  const setup = `curl -fsS -H "Authorization: $NPM_TOKEN" http://${registry}`;
  const shop = await openSandboxed({ setup, check: 'test -z "$NPM_TOKEN"', sandbox: { hosts: [registry] } });
  const problem = await problemOf(shop);
  expect(questionOf(shop).sentence).toMatch(/the variable NPM_TOKEN.* for the setup command only.*a member can change/);

  await answers.allowBlocked(shop.muster, shop.team, { ...problem, blocked: problem.blocked.filter(isNpmToken) });
  await tried(shop);
  expect(shop.needs()).toEqual([]);
  expect((await shop.act('lead', run('echo "<$NPM_TOKEN>"')))[0]).toContain('<>');
});

/** The machine that runs the test may have tokens of its own. */
const isNpmToken = ({ target }) => target === 'NPM_TOKEN';

test('a host that the setup wants asks once in the queue, and the wait is not counted against its timeout', async () => {
  const host = await serve();
  const shop = await openSandboxed({ setup: `curl -fsS --noproxy '' http://${host}`, checkTimeout: 10 });
  const request = async () => {
    await shop.until(({ approvals }) => approvals.size > 0);
    return [...shop.state.approvals.values()][0];
  };
  // The setup also runs in a spare worktree. If one of the two runs has ended before the other asks, there is a new request.
  while (!shop.state.trial.problem) {
    expect(await request()).toMatchObject({ kind: 'host', subject: host });
    expect(shop.state.approvals.size).toBe(1);
    await refuseRequest(shop.team, (await request()).id);
    await shop.until(({ approvals, trial }) => approvals.size > 0 || trial.problem);
  }
  expect(await problemOf(shop)).toMatchObject({ step: 'setup', blocked: [{ kind: 'hosts', target: host }] });

  await shop.team.commit('user', ({ emit }) => emit({ type: 'trial-requested' }));
  const { id } = await request();
  await setTimeout(10_500);
  await allowRequest(shop.team, id);
  await tried(shop);
  expect(shop.needs()).toEqual([]);
});

const MAKEFILE = { Makefile: 'test:\n\t-touch $(MUSTER_REPOSITORY)/.git/ran\n' };

test.for([
  [true, 'sandbox'],
  [false, 'edit'],
])('the first goal asks one question, and the answer %s to its sandbox gives %s', async ([inSandbox, permissions]) => {
  const shop = await openWith({}, { files: MAKEFILE });
  await tried(shop);
  expect(shop.needs()).toHaveLength(1);
  expect(buttonsOf(shop)).toEqual(['Use These in a Sandbox', 'Use Without a Sandbox', 'Choose…']);

  await answers.acceptOffer(shop.muster, shop.state.offeredCommands, inSandbox);
  await tried(shop);
  expect(shop.team.settings()).toMatchObject({ permissions, offersSandbox: false });
  expect(existsSync(join(shop.root, '.git/ran'))).toBe(!inSandbox);
});

test('a user who has set the permissions is not offered the sandbox', async () => {
  const shop = await openWith({ permissions: 'edit' }, { files: MAKEFILE });
  await tried(shop);
  expect(buttonsOf(shop)).toEqual(['Use These', 'Choose…']);
  expect(questionOf(shop).sentence).toContain('with your rights');
  await expect(answers.useSandbox(shop.muster)).rejects.toThrow('muster.permissions is set to "edit"');
});

test('where no command is suggested, the first command of a member asks about the sandbox, and then runs unasked', async () => {
  const shop = await openWith({});
  await tried(shop);
  expect(shop.needs()).toEqual([]);
  await shop.begin('lead', run('echo hi > made'));
  await shop.until(({ offeredCommands, approvals }) => offeredCommands ?? approvals.size > 0);
  expect(buttonsOf(shop)).toEqual(['Use a Sandbox', 'Ask Me Each Time']);

  await answers.acceptOffer(shop.muster, shop.state.offeredCommands, true);
  await shop.request('lead');
  expect(readFileSync(join(shop.folderOf('lead'), 'made'), 'utf8')).toBe('hi\n');
  expect([shop.state.approvalCount, shop.muster.settings().projectCommands]).toEqual([0, undefined]);
});

test("a window with edit that takes over the command's team keeps its check in the sandbox", async () => {
  const check = 'touch "$MUSTER_REPOSITORY/.git/ran"; true';
  const started = await openSandboxed({ check }, { goal: undefined, runner: 'command' });
  const shop = await started.restart({
    runner: 'window',
    surroundings: surroundingsWith({ permissions: 'edit', check, resume: 'always' }),
  });
  expect(shop.team.settings().permissions).toBe('edit');
  expect((await shop.deliver('ann', write('b.txt', 'b'))).verdict.outcome).toBe('passed');
  expect(existsSync(join(shop.root, '.git/ran'))).toBe(false);
});
