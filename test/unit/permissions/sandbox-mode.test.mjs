import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowRequest, refuseRequest } from '../../../src/app/user-actions/answers';
import { questionsOf } from '../../../src/presentation/questions';
import { sandboxStanding } from '../../../src/presentation/sandboxing';
import { teamRow } from '../../../src/presentation/tree/team-row';
import { curlLine, startHost } from '../../support/own-host.mjs';
import { sandboxRuntime } from '../../support/sandbox.mjs';
import { call } from '../../support/script.mjs';
import { commands, openWorkshop, read, run, write } from '../merging/workshop.mjs';
import { eventually } from '../workspace/worker.mjs';

async function openSandboxed({ settings, surroundings, ...options } = {}) {
  return openWorkshop({
    members: [{ name: 'ann', prompt: 'Go.' }],
    ...options,
    settings: { permissions: 'sandbox', projectCommands: commands(), ...settings },
    surroundings: { runtime: await sandboxRuntime(), ...surroundings },
  });
}

const outside = (command, why) => call('run_command', { command, outside_sandbox: why });
const outputOf = async (shop, name) => (await shop.request(name)).results[0].output;
const labelOf = (shop, name) => sandboxStanding(shop.team, shop.state.members.get(name))?.label;

async function asked(shop) {
  await shop.until(({ approvals }) => approvals.size > 0);
  return questionsOf(shop.team)[0];
}

test("the lead's and a subagent's commands and edits run unasked, and cannot touch the user's files", async () => {
  const shop = await openSandboxed({ goal: 'Add b.', members: [] });
  const users = join(shop.root, 'a.txt');
  const outputs = await shop.act(
    'lead',
    write('b.txt', 'b\n'),
    run('n=$(cat b.txt); cat <<END | tr a-z A-Z > c.txt\n$n\nEND\ncat c.txt'),
    run(`echo spoilt > ${users}`),
  );
  expect(outputs.slice(1)).toEqual([
    'B\n[exit code 0]',
    expect.stringMatching(/\[The sandbox blocked writing to .*a\.txt\.]\n\[If there .* outside_sandbox\.]$/),
  ]);

  await shop.begin('lead', call('subagent', { description: 'look', prompt: 'Look.' }));
  await shop.until(({ members }) => members.get('lead').subagents.length > 0);
  const [{ name }] = shop.state.members.get('lead').subagents;
  expect(await shop.act(name, run(`cat c.txt; rm ${users}`))).toEqual([
    expect.stringMatching(/^B\n.*sandbox blocked/s),
  ]);
  expect([shop.state.approvalCount, readFileSync(users, 'utf8')]).toEqual([0, 'a\n']);
  expect([labelOf(shop, 'lead'), labelOf(shop, name)]).toEqual(['sandboxed', 'sandboxed']);
});

test('the file tools are no way around the sandbox', async () => {
  const shop = await openSandboxed();
  await shop.act('ann', run(`ln -s ${shop.root} out`));
  expect(await shop.act('ann', read('out/a.txt'), write('out/new.txt', ''))).toEqual(
    Array(2).fill(expect.stringContaining('leads out of the workspace through a link')),
  );
  await shop.begin('ann', write('.claude/settings.json', '{}'));
  expect((await asked(shop)).sentence).toContain('can grant permissions or run programs');
});

test('a command leaves the sandbox only with the word of the user, whatever prefix is allowed', async () => {
  const shop = await openSandboxed({ settings: { allowedCommands: ['touch'] } });
  const file = join(shop.root, 'made');
  await shop.begin('ann', outside(`touch ${file}`, 'It needs Docker.'));
  const question = await asked(shop);
  expect(question.sentence).toMatch(/outside the sandbox, with your rights.*It needs Docker\.$/);
  expect(question.buttons.map(({ title }) => title)).not.toContain('Always Allow…');
  await refuseRequest(shop.team, question.target.approval);
  expect([await outputOf(shop, 'ann'), existsSync(file)]).toEqual(['NOT_ALLOWED: The user refused this.', false]);

  await shop.begin('ann', outside(`touch ${file}`, 'Please.'));
  await allowRequest(shop.team, (await asked(shop)).target.approval);
  expect([await outputOf(shop, 'ann'), existsSync(file)]).toEqual(['[exit code 0]', true]);
});

test('a read-only member runs any command, cannot change a file, and cannot leave the sandbox', async () => {
  const shop = await openSandboxed({ members: [{ name: 'ann', prompt: 'Go.', read_only: true }] });
  const outputs = await shop.act('ann', run('wc -c < a.txt > $TMPDIR/n && cat $TMPDIR/n'), run('echo x > a.txt'));
  expect(outputs).toEqual([
    expect.stringMatching(/^\s*2\n\[exit code 0]$/),
    expect.stringContaining('sandbox blocked'),
  ]);
  expect(outputs[1]).not.toContain('outside_sandbox');
  expect(await shop.act('ann', outside('echo x > a.txt', 'Please.'))).toEqual([
    expect.stringMatching(/^NOT_ALLOWED: A command outside the sandbox is not for read-only members/),
  ]);
  expect([readFileSync(join(shop.folderOf('ann'), 'a.txt'), 'utf8'), shop.state.approvalCount]).toEqual(['a\n', 0]);
});

test('a host asks while its command waits, and the model is told of a refusal', async () => {
  const [shop, server] = await Promise.all([openSandboxed(), startHost()]);
  await shop.begin('ann', run(curlLine(server.host)));
  const question = await asked(shop);
  expect([question.quote, shop.member('ann').activity, server.visits()]).toEqual([
    server.host,
    `approval: ${server.host}`,
    0,
  ]);
  await allowRequest(shop.team, question.target.approval);
  expect(await outputOf(shop, 'ann')).toBe('hello\n[exit code 0]');

  await shop.begin('ann', run(curlLine(server.host)));
  await refuseRequest(shop.team, (await asked(shop)).target.approval);
  expect(await outputOf(shop, 'ann')).toMatch(new RegExp(`blocked the host ${server.host}\\.]$`));
  expect(server.visits()).toBe(1);
});

test("a later command reaches a job's server, which ends when its member stops", async () => {
  const shop = await openSandboxed();
  const serve = `node -e 'http.createServer((_, r) => r.end("up")).listen(process.env.MUSTER_PORT, "127.0.0.1")'`;
  await shop.act('ann', call('run_command', { command: serve, run_in_background: true }));
  expect(await shop.act('ann', run('until curl -sf localhost:$MUSTER_PORT; do sleep 0.05; done'))).toEqual([
    'up\n[exit code 0]',
  ]);
  const url = `http://127.0.0.1:${shop.state.worktrees.get('ann').port}`;
  const visit = () =>
    fetch(url).then(
      (response) => response.text(),
      () => 'closed',
    );
  await eventually(visit).toBe('up');
  await shop.stop('ann');
  await eventually(visit).toBe('closed');
});

test('a registered host is given edit, and shows as not sandboxed', async () => {
  const shop = await openSandboxed({ members: [] });
  const seats = [];
  shop.muster.addAgent('mine', {
    title: 'Mine',
    isInstalled: () => true,
    check: async () => ({ ready: true }),
    admit: () => ({ thinkingApplied: false }),
    async start(seat) {
      seats.push(seat);
      seat.idle();
      return { deliver: async () => seat.idle('Done.'), interrupt: async () => undefined, dispose() {} };
    },
  });
  await shop.ok('spawn_teammate', { name: 'bob', host: 'mine', prompt: 'Go.' });
  await eventually(() => seats.length).toBe(1);
  expect([seats[0].permissions, seats[0].rules().permissions, labelOf(shop, 'bob')]).toEqual([
    'edit',
    'edit',
    'not sandboxed',
  ]);
});

const lacking = {
  availability: async () => ({ available: false, reason: 'bwrap is missing.', remedy: 'apt install bubblewrap' }),
};

test.for([
  ['a program is missing', { surroundings: { sandboxes: lacking } }, /bwrap is missing\..*apt install bubblewrap/],
  ["the team works in the user's folder", { settings: { isolation: 'shared' } }, /works in your own folder/],
])('where %s, the user is told once, and commands ask', async ([, options, why]) => {
  const shop = await openSandboxed(options);
  expect(await shop.act('ann', write('b.txt', ''), run('ls b.txt'))).toMatchObject({ 1: 'b.txt\n[exit code 0]' });
  await shop.begin('ann', run('touch c.txt'));
  expect((await asked(shop)).sentence).toMatch(why);
  expect(shop.inbox('user').map(({ content }) => content)).toEqual([expect.stringMatching(why)]);
  const row = teamRow(shop.team, true).children.find(({ item }) => item.label === 'No sandbox');
  expect([row.item.tooltip, labelOf(shop, 'ann')]).toEqual([expect.stringMatching(why), 'not sandboxed']);
});
