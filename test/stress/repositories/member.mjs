// Plays a member's model: it edits, runs git, completes its task, and deals with what Muster answers.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { filesOf } from '../../support/repository.mjs';
import { call } from '../../support/script.mjs';
import { lineOf, linesOfFiles } from './lines.mjs';
import { drawEdit, END_SET_ASIDE, GIT_MOVES, MEND_CHECK, RESOLVE_CONFLICTS } from './moves.mjs';

const LOSS_REPORT = /was deleted or emptied/;

export class Member {
  #commands = 0;
  /** The number of messages that it had when its worktree was lost. It is set until Muster has reported the loss. */
  #mailBeforeLoss;

  constructor(name, { window, user, record, random, count, drawInterruption }) {
    Object.assign(this, { name, window, user, record, random, count, drawInterruption });
  }

  get task() {
    return this.window.view.tasks.find(({ owner, status }) => owner === this.name && status === 'in_progress');
  }

  get hasWorktree() {
    return this.name in this.window.view.folders;
  }

  async startTask() {
    await this.window.order({ name: 'assign', member: this.name });
    await this.#enterWorktree();
    await this.edit();
  }

  async edit() {
    const { name: member, random } = this;
    const text = `${member}-edit-${this.#commands}`;
    const edit = drawEdit({ random, member, text, outside: this.user.folders.outside });
    const output = await this.#run(edit.command);
    this.record.note(member, edit, output?.endsWith('[exit code 0]') ? 'acknowledged' : 'tried');
  }

  async useGit() {
    const { command, discards, within, destroys } = this.random.pick(GIT_MOVES);
    await (discards ? this.#runDiscarding(command, within) : this.#run(command));
    this.count({ "members' git commands": !destroys, 'destroyed worktrees': Boolean(destroys) });
    if (!destroys) return;
    this.record.noteThrownAway(this.name);
    this.#mailBeforeLoss ??= this.window.view.mail.length;
  }

  async complete() {
    const { id, revision, returns, subject } = this.task;
    if (subject.startsWith('Bring earlier work')) await this.#resolveConflicts();
    const completion = call('team_task_update', { task_id: id, expected_revision: revision, action: 'complete' });
    const output = await this.#call(completion, this.#interruption('complete'));
    const task = this.window.view.tasks.find((one) => one.id === id);

    if (task.status === 'completed') {
      assert(this.#mailBeforeLoss === undefined, `lost: ${id} was completed, and nobody heard of its lost worktree`);
    } else if (task.returns > returns && this.task) {
      this.count({ 'tasks sent back': 1 });
      await (task.verdict.outcome === 'conflict' ? this.#resolveConflicts() : this.#mendCheck());
    } else if (/the (stash|branch)/.test(output)) {
      await this.#run(END_SET_ASIDE);
      this.record.noteThrownAway(this.name, undefined, this.#lines());
    }
  }

  /** The lead gives its task to `heir`, or else deletes it. */
  async loseTask(heir) {
    const { id, revision } = this.task;
    const action = heir ? { action: 'reassign', owner: heir.name } : { action: 'delete' };
    const update = { task_id: id, expected_revision: revision, ...action };
    const lateCall = call('run_command', { command: `echo late > late-${this.name}` });
    this.record.noteTakenAway(this.name, heir?.name, this.#lines());
    await this.window.order({ name: 'takeAway', member: this.name, update, lateCall });
    this.count({ 'tasks reassigned or deleted': 1 });
    if (heir) await heir.#enterWorktree();
  }

  /** Its first command is what makes the worktree, or brings it up to date. */
  #enterWorktree() {
    return this.#run('true', this.#interruption(this.hasWorktree ? 'update' : 'checkout'));
  }

  async #resolveConflicts() {
    await this.#enterWorktree();
    const added = Object.entries(this.#files()).flatMap(([path, file]) =>
      [...file.matchAll(/<{7} [^]*?^>{7}/gm)]
        .flatMap(([conflict]) => conflict.split('\n'))
        .filter((text) => !/^[<=>]{7}/.test(text))
        .map((text) => lineOf(path, text)),
    );
    this.record.note(this.name, { added }, 'tried');
    await this.#run(RESOLVE_CONFLICTS);
  }

  async #mendCheck() {
    await this.#enterWorktree();
    await this.#runDiscarding(MEND_CHECK);
  }

  async #runDiscarding(command, within) {
    const before = this.#lines();
    await this.#run(command);
    this.record.noteThrownAway(this.name, before, this.#lines(), within);
  }

  /** The number keeps Muster from mistaking two similar commands for a member that is repeating itself. */
  #run(command, interruption) {
    return this.#call(call('run_command', { command: `${command} # ${++this.#commands}` }), interruption);
  }

  async #call(made, interruption) {
    const { window, name } = this;
    await window.order({ name: 'reply', member: name, call: made }, interruption);
    const { outputs, mail } = window.view;
    window.log(`  ${outputs[name]}`);
    const heard = [outputs[name], ...mail.slice(this.#mailBeforeLoss).map(({ content }) => content)];
    if (heard.some((text) => LOSS_REPORT.test(text))) this.#mailBeforeLoss = undefined;
    return outputs[name];
  }

  #interruption(step) {
    return this.drawInterruption(step, () => this.user.work());
  }

  #files() {
    const folder = this.window.view.folders[this.name];
    return folder && existsSync(folder) ? filesOf(folder) : {};
  }

  #lines() {
    return linesOfFiles(this.#files());
  }
}
