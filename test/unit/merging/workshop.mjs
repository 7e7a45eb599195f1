// A team on a real repository, whose members a test moves by hand.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { git, initRepository } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { openStage } from '../../support/stage.mjs';

export const write = (path, content) => call('write_file', { path, content });
export const edit = (path, old_text, new_text) => call('edit_file', { path, old_text, new_text });
export const read = (path) => call('read_file', { path });
export const run = (command) => call('run_command', { command });

export const commands = (fields) => ({ setup: '', check: '', copyFiles: [], ...fields });

/** A file outside every repository, in which commands leave lines, or for which they wait. */
export function notebook() {
  const path = join(scratchFolder(), 'notebook');
  return {
    path,
    lines: () => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []),
    open: () => writeFileSync(path, ''),
    awaited: `until [ -e ${path} ]; do sleep 0.02; done`,
  };
}

/** Takes the options of `openStage`. The files are committed, unless a `root` is given. With `goal`, the lead is a model, which makes no team if `members` is null. */
export async function openWorkshop({ files = { 'a.txt': 'a\n' }, members = ['ann', 'bob'], goal, ...options } = {}) {
  const root = options.root ?? initRepository(scratchFolder(files));
  const settings = { permissions: 'auto', resume: 'always', worktreeFolder: scratchFolder(), ...options.settings };
  const stage = await openStage({ ...options, root, settings });
  const recruits = members?.map((member) => (typeof member === 'string' ? { name: member } : member));
  const shop = extend(stage);
  if (!goal) {
    await stage.ok('team_create', { team_name: 'crew', members: recruits });
    return shop;
  }
  await stage.goal(goal);
  if (recruits) await shop.act('lead', call('team_create', { team_name: 'crew', members: recruits }));
  return shop;
}

export const LIST = '1\n2\n3\n4\n5\n';

/** A team at rest, whose change is `calls`. */
export async function withChange(calls, options) {
  const shop = await openWorkshop({ files: { list: LIST }, ...options });
  await shop.deliver('ann', ...calls);
  await shop.rest();
  return shop;
}

function extend(stage) {
  const inFlight = new Map();
  const shop = {
    ...stage,
    get team() {
      return stage.team;
    },
    get state() {
      return stage.team.state;
    },
    get review() {
      return stage.team.integration.review;
    },
    /** The member's request that is waiting for a reply. */
    async request(name) {
      if (!inFlight.has(name)) inFlight.set(name, await stage.asked(name));
      return inFlight.get(name);
    },
    /** Replies with calls, and does not wait for them. */
    async begin(name, ...calls) {
      await stage.answer(await shop.request(name), calls);
      inFlight.delete(name);
    },
    /** Makes the calls, and gives their outputs. */
    async act(name, ...calls) {
      await shop.begin(name, ...calls);
      return (await shop.request(name)).results.map(({ output }) => output);
    },
    endTurn: (name, text = 'Done.') => shop.begin(name, text),
    /** Makes the calls, none of which may be refused, then completes the task and ends the turn. */
    async handIn(name, id, ...calls) {
      await shop.request(name);
      const outputs = await shop.act(
        name,
        ...calls,
        call('team_task_update', stage.change(id, 'complete', { result: `${id} done` })),
      );
      expect(outputs.filter((output) => /^[A-Z_]+: /.test(output))).toEqual([]);
      // Mail that came meanwhile is in this request, and the test will want it.
      if ((await shop.request(name)).mail.length === 0) await shop.endTurn(name);
    },
    /** As the lead. The member's request in flight is cancelled. */
    takeAway(name, ...what) {
      inFlight.delete(name);
      return stage.update('lead', ...what);
    },
    /** Gives a member a task, has it done, and waits for the queue. */
    async deliver(name, ...calls) {
      const { id } = await stage.add({ owner: name });
      await shop.handIn(name, id, ...calls);
      return shop.judged(id);
    },
    async judged(id) {
      await stage.until(({ tasks }) => tasks.has(id) && tasks.get(id).status !== 'verifying');
      return stage.task(id);
    },
    /** The text of the mail that the member gets next. */
    mailTo: async (name) => (await shop.request(name)).mail.map(({ content }) => content).join('\n'),
    folderOf: (name) => shop.state.worktrees.get(name).folder,
    inResult: (path) => git(stage.root, 'show', `${shop.state.result.tip}:${path}`),
    changed: async (id) => (await shop.review.diff(shop.state.tasks.get(id))).changes.map(({ path }) => path),
    paused: async () => stage.until(({ pause }) => pause).then(() => shop.state.pause),
    restart: async (changed) => extend(await stage.restart(changed)),
  };
  return shop;
}
