// A window with one team. It takes an order, carries it out, waits until Muster has nothing more to do, and says what it shows.
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { resume } from '../../../src/team/budget';
import { isReadyForFinalCheck, taskInHand, uncollected } from '../../../src/team/merging/state';
import { answerProblem, isTrialDue, openProblem } from '../../../src/team/merging/trial';
import { pendingUserActions } from '../../../src/team/pending-user-actions';
import { openEngine } from '../../support/engine.mjs';
import { givenOptions, say } from '../processes.mjs';
import { watchMoments } from './moments.mjs';
import { COMMANDS, MEMBERS } from './project.mjs';

const { root, storage, worktreeFolder, waitFile } = givenOptions();
const settings = { permissions: 'auto', resume: 'always', worktreeFolder, projectCommands: COMMANDS };

/** The model requests that wait for an order, by member. */
const requests = new Map();
let engine, team, interruption;
let onProgress = () => {};

function script({ member, results }) {
  if (!taskInHand(team.state, member)) return 'Done.';
  return new Promise((reply) => {
    requests.set(member, { reply, output: results[0]?.output });
    onProgress();
  });
}

const until = (condition) => new Promise((resolve) => (onProgress = () => condition() && resolve())());

function isSettled() {
  const { state } = team;
  if (state.result?.applying) return false;
  if (state.pause || state.archived) return true;
  if (isTrialDue(state)) return false;
  if (openProblem(state)) return true;
  const isMerging = state.verifying.size > 0 || uncollected(state).length > 0 || isReadyForFinalCheck(state);
  return !isMerging && [...state.working].every(({ name }) => requests.has(name));
}

/** The host leads a process group, so the kill takes its git processes with it. */
const die = () => process.kill(0, 'SIGKILL');

function interrupt(moment) {
  if (interruption?.moment !== moment || interruption.after-- > 0) return;
  const { isKill, delayMs } = interruption;
  interruption = undefined;
  if (isKill) return moment === 'git' ? setTimeout(die, delayMs) : die();
  // Nothing else runs in this process until the worker has made its move and removed the file.
  writeFileSync(waitFile, '');
  say({ isWaiting: true });
  while (existsSync(waitFile)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

async function use(tool, input) {
  const { error } = await engine.callTool(tool, input);
  if (error) throw new Error(`${tool} was refused: ${error.message}`);
}

const refusalOf = (action) =>
  action.then(
    () => undefined,
    ({ message }) => message,
  );

const ORDERS = {
  async open() {
    const listen = (muster) => muster.onChange((change) => ((team = change.team ?? team), onProgress()));
    engine = await openEngine({ root, storage, settings, script, listen });
    if (!team) await use('team_create', { team_name: 'crew', members: MEMBERS.map((name) => ({ name })) });
    if (team.state.archived) await team.integration.cleared;
  },
  assign: ({ member }) => use('team_task_create', { subject: 'Work', owner: member }),
  async reply({ member, call }) {
    if (!requests.has(member)) await use('send_message', { recipient: member, content: 'Go on.' });
    await until(() => requests.has(member));
    requests.get(member).reply(call);
    requests.delete(member);
  },
  /** The model of the task's old owner answers too late. */
  async takeAway({ member, update, lateCall }) {
    const request = requests.get(member);
    requests.delete(member);
    await use('team_task_update', update);
    request?.reply(lateCall);
  },
  resume: () => team.commit('user', (change) => resume(change, engine.settings.budget)),
  retry: () => team.commit('user', (change) => answerProblem(change, 'retry')),
  apply: () => refusalOf(team.integration.review.apply()),
  undo: () => refusalOf(team.integration.review.undoApply()),
  catchUp: () => refusalOf(team.integration.review.catchUp()),
  async shutDown() {
    await use('team_shutdown', {});
    await team.integration.cleared;
  },
};

function view() {
  const { tasks, result, messages, worktrees, archived } = team.state;
  return {
    tasks: [...tasks.values()],
    result: result && { from: result.base, to: result.tip, files: result.files, canUndo: Boolean(result.undo) },
    needs: pendingUserActions(team.state),
    mail: messages.filter(({ from }) => from === 'muster').map(({ to, content }) => ({ to, content })),
    folders: Object.fromEntries([...worktrees.values()].map(({ holder, folder }) => [holder, folder])),
    outputs: Object.fromEntries([...requests].map(([member, { output }]) => [member, output])),
    faults: engine.faults.map((error) => error.stack),
    isArchived: Boolean(archived),
  };
}

async function main() {
  watchMoments([root, worktreeFolder], interrupt);
  for await (const line of createInterface({ input: process.stdin })) {
    const order = JSON.parse(line);
    ({ interruption } = order);
    const refusal = await ORDERS[order.name](order);
    await until(isSettled);
    // A kill that is on its way must come before the answer.
    if (order.interruption?.isKill && !interruption) return;
    interruption = undefined;
    say({ refusal, view: view() });
  }
  die();
}

void main();
