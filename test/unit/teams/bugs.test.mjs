// A bug of Muster's own keeps the code that it always had, but says what it is, is marked, and is logged.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { isBug } from '../../../src/expected-error';
import { GitError } from '../../../src/git/git';
import { realDisk } from '../../../src/journal/disk';
import { valueOf } from '../../../src/team/model/refusal';
import { outsideCaller } from '../../../src/tools/outside-caller';
import { defineTool } from '../../../src/tools/tool';
import { openStage, openTeam } from '../../support/stage.mjs';
import { noSpace } from '../journal/journals.mjs';
import { openWorkshop, write } from '../merging/workshop.mjs';

const bug = new TypeError('x is not a function');
const SAYS_SO = expect.stringContaining('This is a bug in Muster: x is not a function.');

function thrownBy(action) {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

function addFailingTool({ toolbox }, error) {
  const run = () => Promise.reject(error);
  toolbox.add(defineTool({ name: 'fail', description: 'Fails.', audience: 'lead', input: {}, run }));
}

test.for([
  ['a TypeError', true, bug],
  ['a plain Error', true, new Error('task-9 is not part of the team')],
  ['a thrown string', true, 'oops'],
  ['a wrong call of Node', true, thrownBy(() => readFileSync(undefined))],
  ['a missing file', false, thrownBy(() => readFileSync(`${import.meta.filename}.missing`))],
  ['a failure of git', false, new GitError('git add failed')],
  ['an abort', false, AbortSignal.abort().reason],
])('%s is a bug: %s', ([, expected, error]) => {
  expect(isBug(error)).toBe(expected);
});

test('a bug in a tool is marked in its result, and in the error that the API rejects with', async () => {
  const stage = await openTeam();
  addFailingTool(stage, bug);
  const marked = { code: 'INVALID_ARGUMENT', message: SAYS_SO, internal: true };
  expect(await stage.refused('fail')).toEqual(marked);
  await expect(valueOf(stage.callTool('fail'))).rejects.toMatchObject(marked);
  expect(stage.faults.splice(0)).toEqual([bug, bug]);
});

test('a full disk in a tool is no bug', async () => {
  const stage = await openTeam();
  addFailingTool(stage, noSpace());
  const message = 'The call failed: ENOSPC: no space left on device';
  expect(await stage.refused('fail')).toStrictEqual({ code: 'INVALID_ARGUMENT', message });
});

test('a bug on the way to a team is marked', async () => {
  const stage = await openTeam();
  const { error } = await outsideCaller(() => Promise.reject(bug), stage.toolbox, 'call-tool')('list_teammates');
  expect(error).toEqual({ code: 'STORAGE', message: SAYS_SO, internal: true });
  expect(stage.faults.splice(0)).toEqual([bug]);
});

test('a bug while the storage is opened is marked', async () => {
  const log = { error: vi.fn() };
  const opening = openStage({ surroundings: { log, locateTeams: () => Promise.reject(bug) } });
  await expect(opening).rejects.toMatchObject({ code: 'STORAGE', message: SAYS_SO, internal: true });
  expect(log.error.mock.calls).toEqual([[bug]]);
});

test('a bug while a journal is opened is not blamed on the disk', async () => {
  const first = await openTeam();
  const stage = await first.restart({ disk: { ...realDisk, syncFile: () => Promise.reject(bug) } });
  const error = await stage.refused('team_task_create', { subject: 'work' }, { team: stage.team.id });
  expect(error).toEqual({ code: 'STORAGE', message: SAYS_SO, internal: true });
  expect(error.message).not.toContain('disk');
  expect(stage.faults.splice(0)).toEqual([bug]);
});

test.for([
  ['a bug', bug, { detail: SAYS_SO, internal: true }, [bug]],
  ['a failure of git', new GitError('git add failed'), { detail: 'git add failed' }, []],
])('%s in a step on the repository pauses the team, which then makes it again', async ([, error, pause, logged]) => {
  const shop = await openWorkshop();
  const step = vi.fn().mockRejectedValueOnce(error).mockResolvedValue('made');
  const persisting = shop.team.integration.context.persist(step);
  expect(await shop.paused()).toEqual({ cause: 'git', ...pause });
  await shop.resume();
  expect(await persisting).toBe('made');
  expect(shop.faults.splice(0)).toEqual(logged);
});

test("a bug while a task's work is committed is marked", async () => {
  const shop = await openWorkshop();
  const { id } = await shop.add({ owner: 'ann' });
  await shop.act('ann', write('new.txt', 'new\n'));
  vi.spyOn(shop.team.integration.worktrees, 'use').mockRejectedValueOnce(bug);
  const error = await shop.refused('team_task_update', shop.change(id, 'complete'), { as: 'ann' });
  expect(error).toEqual({ code: 'BLOCKED', message: SAYS_SO, internal: true });
  expect(shop.faults.splice(0)).toEqual([bug]);
});
