// What git costs: a task from its start until it is merged, and Apply.
import { execFile } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { mkdir, mkdtemp, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { isBusy } from '../../src/team/merging/state';
import { call } from '../support/script.mjs';
import { replaceFiles } from './bare.mjs';
import { createCrew, teammate, valueOf } from './crew.mjs';
import { pathOf } from './repositories.mjs';
import { inTurn, median, timed } from './timing.mjs';
import { inWindow } from './window.mjs';

const TASK_ROUNDS = 9;
const APPLY_ROUNDS = 5;
const TASK_START = /^(task-\d+) is yours and has started \(revision (\d+)\)/m;

/** The check takes no time of its own, but the queue must still bring its worktree up to date to run it. */
const COMMANDS = { setup: '', check: 'true', copyFiles: [] };

/**
 * Gives `use` a team on the repository in `root`, and `deliver(owner, edit)`, which has one task done by that call and
 * resolves when it is merged. One more task stays open, so that the team is in the middle of its work throughout.
 */
async function withTeam({ scratch, root }, use) {
  let nextEdit;
  function answer({ messages }) {
    const [, task_id, revision] = TASK_START.exec(messages.at(-1).text ?? '') ?? [];
    if (!task_id) return 'Done.';
    const completion = { task_id, expected_revision: Number(revision), action: 'complete', end_turn: true };
    return [nextEdit, call('team_task_update', completion)];
  }
  const worktreeFolder = await mkdtemp(join(scratch, 'worktrees-'));
  const settings = { isolation: 'worktree', permissions: 'auto', projectCommands: COMMANDS, worktreeFolder };
  return inWindow({ scratch, root, answer, settings }, async ({ callTool, teams }) => {
    await createCrew(callTool);
    const team = teams.current;
    const { state } = team;
    const addTask = async (owner) => valueOf(await callTool('team_task_create', { subject: 'Edit', owner })).task.id;
    await addTask('user');

    async function deliver(owner, edit) {
      nextEdit = edit;
      const task = state.tasks.get(await addTask(owner));
      await team.until(() => task.verdict || state.pause || !isBusy(state));
      if (task.verdict?.outcome === 'passed' && task.merges.length === 1) return;
      throw new Error(`${task.id} was not merged: ${JSON.stringify(task.verdict ?? state.pause)}`);
    }
    return use({ deliver, review: team.integration.review, rest: () => team.until(() => !isBusy(state)) });
  });
}

/** Gives a function that tells how many git processes this one has started. */
function countGitCalls() {
  let calls = 0;
  subscribe('child_process', ({ process: child }) => child.once('spawn', () => (calls += child.spawnfile === 'git')));
  return () => calls;
}

/** Two teammates take turns, so each task begins by taking the other's work into its worktree. */
export const measureTask = ({ scratch, root }) =>
  withTeam({ scratch, root }, async ({ deliver, rest }) => {
    const gitCalls = countGitCalls();
    let tasks = 0;
    async function task() {
      const edit = call('write_file', { path: `new-${++tasks}.txt`, content: `${tasks}\n` });
      const before = gitCalls();
      const ms = await timed(() => deliver(teammate(tasks % 2), edit))();
      const calls = gitCalls() - before;
      await rest();
      return { ms, calls };
    }
    // The first task also takes the snapshot and makes the queue's worktree. The second makes only its member's.
    await task();
    const withCheckout = await task();
    const status = timed(() => promisify(execFile)('git', ['status'], { cwd: root }));
    const samples = await inTurn(TASK_ROUNDS, { status, task });
    return {
      status: median(samples.status),
      task: median(samples.task.map(({ ms }) => ms)),
      calls: median(samples.task.map(({ calls }) => calls)),
      withCheckout: withCheckout.ms,
    };
  });

/** The changed files are spread evenly over the repository. Each Apply is undone, so that it can be made again. */
export const measureApply = ({ scratch, root, files, changed }) =>
  withTeam({ scratch, root }, async ({ deliver, review, rest }) => {
    const step = Math.floor(files / changed);
    const paths = Array.from({ length: changed }, (_, index) => pathOf(index * step));
    const list = join(scratch, 'changed-paths');
    await writeFile(list, `${paths.join('\n')}\n`);
    const command = `while read -r path; do echo changed >> "$path"; done < '${list}'`;
    await deliver(teammate(0), call('run_command', { command }));
    await rest();

    const copies = await mkdtemp(join(scratch, 'copies-'));
    const contents = new Map();
    for (const path of paths) {
      await mkdir(dirname(join(copies, path)), { recursive: true });
      contents.set(join(copies, path), await readFile(join(root, path)));
    }
    await replaceFiles(contents);

    async function apply() {
      const ms = await timed(() => review.apply())();
      for (const path of paths)
        if (!(await readFile(join(root, path), 'utf8')).endsWith('changed\n')) throw new Error(`${path} is not new.`);
      await review.undoApply();
      return ms;
    }
    const samples = await inTurn(APPLY_ROUNDS, { bare: timed(() => replaceFiles(contents)), apply });
    return { bare: median(samples.bare), apply: median(samples.apply) };
  });

/** How far this process's memory rises, at its highest, while a change to a large file is merged and applied. */
export const measureLargeApply = ({ scratch, root }) =>
  withTeam({ scratch, root }, async ({ deliver, review, rest }) => {
    const sizeNow = async () => (await stat(join(root, 'large.txt'))).size;
    const [bytes, before] = [await sizeNow(), process.memoryUsage.rss()];
    await deliver(teammate(0), call('run_command', { command: 'echo more >> large.txt' }));
    await rest();
    await review.apply();
    if ((await sizeNow()) !== bytes + 'more\n'.length) throw new Error('The change was not applied.');
    return { bytes, growth: process.resourceUsage().maxRSS * 1024 - before };
  });
