// A process that takes a team from its first edit to Apply and shutdown, and kills itself at each step that is new to it.
import fs from 'node:fs';
import { basename } from 'node:path';
import { RepositoryContext } from '../../src/engine/integration/repository-context';
import { Git } from '../../src/git/git';
import { givenOptions, say } from '../stress/processes.mjs';
import { openEngine } from '../support/engine.mjs';
import { call } from '../support/script.mjs';

const { root, storage, worktreeFolder, cuts } = givenOptions();
let team;

/** The other commands only read, or add objects that nothing refers to. */
const CHANGES_SOMETHING = /^(worktree remove|update-ref|read-tree --reset -u|checkout-index|clean)/;

function stage() {
  if (!team) return 'the team still opening';
  const { tasks, result, archived } = team.state;
  const board = [...tasks.values()].map(({ status, returns }) => `${status}:${returns}`);
  return [...board, result?.applying && 'applying', result?.undo && 'applied', archived && 'archived']
    .filter(Boolean)
    .join(' ');
}

function dieOnce(moment) {
  const cut = `${moment} with ${stage()}`;
  if (cuts.includes(cut)) return;
  say(cut);
  process.kill(process.pid, 'SIGKILL');
}

/** The real step runs. `nameOf` gives nothing for one that is to be left in peace. */
function cutAround(type, nameOf) {
  const { run } = type.prototype;
  type.prototype.run = async function (...args) {
    const name = nameOf(this, ...args);
    if (!name) return run.apply(this, args);
    dieOnce(`before ${name}`);
    const outcome = await run.apply(this, args);
    dieOnce(`after ${name}`);
    return outcome;
  };
}

/** Each has one command for its task, and one for each time that it comes back. cy has no task, and dee never ends hers. */
const ROUNDS = {
  ann: ['echo ann > ann; echo ann > both'],
  bob: ['echo bob > bob; echo bob > both; touch bad', 'echo ann and bob > both', 'rm -f bad'],
  cy: ['echo cy > cy'],
  dee: ['echo dee > dee'],
};

const isDone = ({ output }) => output === '[exit code 0]';
const hasWritten = (name) => team.state.members.get(name).transcript.some(isDone);
const isCompleted = (id) => team.state.tasks.get(id)?.status === 'completed';
const RESTS_ON = { ann: () => hasWritten('bob'), bob: () => isCompleted('task-1'), dee: () => false };

/** It repeats only a command whose outcome is unknown, so work that Muster loses stays lost. */
async function script({ member, allMail, allResults }) {
  await opened;
  const rounds = allMail.filter(({ content }) => /^task-\d+ .*(has started|has come back)|^Go/.test(content)).length;
  const done = allResults.filter(isDone).length;
  if (done < rounds) return call('run_command', { command: ROUNDS[member][done] });
  const task = [...team.state.tasks.values()].find(({ owner, status }) => owner === member && status === 'in_progress');
  if (!task || task.returns >= rounds) return 'Done.';
  await team.until(RESTS_ON[member]);
  return call('team_task_update', { task_id: task.id, expected_revision: task.revision, action: 'complete' });
}

const recipe = { setup: 'echo made > artefact', check: 'test -e artefact -a ! -e bad', copyFiles: [] };
const settings = {
  permissions: 'auto',
  resume: 'always',
  budget: { requests: 100_000 },
  worktreeFolder,
  projectCommands: recipe,
};
const opened = openEngine({ root, storage, settings, script }).then(async (engine) => {
  if (engine.teams.all().length === 0) {
    await engine.callTool('team_create', { team_name: 'crew', members: Object.keys(ROUNDS).map((name) => ({ name })) });
  }
  [team] = engine.teams.all();
  return engine;
});

cutAround(Git, ({ folder }, args) => {
  const [step] = CHANGES_SOMETHING.exec(args.join(' ')) ?? [];
  return step && `git ${step} in ${folder === root ? 'the workspace' : `worktree ${basename(folder)}`}`;
});
cutAround(RepositoryContext, (_, command) => (command === recipe.setup ? 'the setup' : 'the check'));

function nameOfWrite(file) {
  if (file.startsWith(root)) return team?.state.result?.applying && `writing ${basename(file)} in the workspace`;
  const isMoving = [...(team?.state.worktrees.values() ?? [])].some(({ moving }) => moving);
  return isMoving && file.startsWith(worktreeFolder) && `writing ${basename(file)} in a worktree`;
}

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  const name = nameOfWrite(String(to));
  if (name) dieOnce(`before ${name}`);
  renameSync(from, to);
  if (name) dieOnce(`after ${name}`);
};

async function work(use) {
  const { state, integration } = team;
  const assign = (owner, id) => state.tasks.has(id) || use('team_task_create', { subject: owner, owner });
  await Promise.all([assign('ann', 'task-1'), assign('bob', 'task-2')]);
  await team.until(() => isCompleted('task-2'));
  if (state.members.get('cy').transcript.length === 0) await use('send_message', { recipient: 'cy', content: 'Go.' });
  await team.until(() => isCompleted('task-3') && !state.finalCheck.isDue && !state.result.applying);
  if (state.result.files > 0) await integration.review.apply();
  await assign('dee', 'task-4');
  await team.until(() => hasWritten('dee'));
  await use('team_shutdown', {});
}

function failOnPause() {
  throw new Error(`The team has paused: ${team.state.pause.detail}`);
}

async function main() {
  const engine = await opened;
  void team.until(() => team.state.pause).then(failOnPause, () => {});
  if (!team.state.archived) {
    await work(async (name, input) => {
      const { error } = await engine.callTool(name, input);
      if (error) throw new Error(error.message);
    });
  }
  await team.integration.cleared;
  await engine.teams.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults);
}

void main();
