// Records what each member has done, and judges which of those edits may be kept and which must be.
import assert from 'node:assert/strict';
import { git } from '../../support/repository.mjs';
import { changeBetween, linesOfCommit, listed } from './lines.mjs';
import { passesInFreshClone } from './project.mjs';

const holds = (lines, { line, isAdded }) => lines.has(line) === isAdded;

const editsIn = ({ added = [], removed = [] }) => [
  ...added.map((line) => ({ line, isAdded: true })),
  ...removed.map((line) => ({ line, isAdded: false })),
];
const isSame = (one, other) => one.line === other.line && one.isAdded === other.isAdded;
const shown = (edits) => listed(edits.map(({ line, isAdded }) => `${isAdded ? '+' : '-'}${line}`));

export class WorkRecord {
  /**
   * Each is one line that a `member` has added or removed. Its `stage` is `tried`, `acknowledged`, `merged`, `applied`,
   * or `left` when its task was taken away.
   */
  #edits = [];
  #judged = new Set();

  constructor({ folders, count }) {
    Object.assign(this, { folders, count });
  }

  /** An edit that was only `tried` may be merged, and need not be. */
  note(member, change, stage) {
    this.#edits.push(...editsIn(change).map((edit) => ({ ...edit, member, stage })));
    this.count({ 'acknowledged edits': stage === 'acknowledged' });
  }

  /**
   * A member's own command has turned its files from the lines `before` to those `after`. With no `before`, its stash is
   * gone too. Only the paths that begin with `within` can have been lost.
   */
  noteThrownAway(member, before, after, within = '') {
    for (const edit of this.#at('acknowledged', member).filter(({ line }) => line.startsWith(within)))
      if ((!before || holds(before, edit)) && !(after && holds(after, edit))) edit.stage = 'tried';
  }

  /** The edits that its files hold go along with the task. All others must be saved. */
  noteTakenAway(member, heir, lines) {
    if (heir) this.#edits.push(...this.#at('tried', member).map((edit) => ({ ...edit, member: heir })));
    for (const edit of this.#at('acknowledged', member)) {
      if (heir) this.#edits.push({ ...edit, member: heir, stage: holds(lines, edit) ? 'acknowledged' : 'tried' });
      edit.stage = heir && holds(lines, edit) ? 'tried' : 'left';
    }
  }

  noteApplied(lines) {
    for (const edit of this.#at('merged')) if (holds(lines, edit)) edit.stage = 'applied';
  }

  noteUndone({ added, removed }) {
    const undone = editsIn({ added: removed, removed: added });
    for (const edit of this.#at('applied')) if (undone.some((one) => isSame(one, edit))) edit.stage = 'merged';
  }

  /** Without a `member`, any of them may be the author. */
  checkAuthors(change, title, member) {
    const own = this.#edits.filter((edit) => edit.member === (member ?? edit.member));
    const foreign = editsIn(change).filter((edit) => !own.some((one) => isSame(one, edit)));
    assert(foreign.length === 0, `not its work: ${title} has ${shown(foreign)}`);
  }

  /** Judges each task that has been completed since the last call. */
  checkTasks({ tasks, result }) {
    const { root } = this.folders;
    for (const { id, owner, subject, status, merges, verdict } of tasks) {
      if (status !== 'completed' || this.#judged.has(id)) continue;
      this.#judged.add(id);
      // Muster makes a task of everybody's work where that conflicts with the user's edits.
      const author = subject.startsWith('Bring earlier work') ? undefined : owner;
      for (const merge of merges) this.checkAuthors(changeBetween(root, merge), `${id} of ${owner}`, author);

      const lines = linesOfCommit(root, result.to);
      const edits = this.#at('acknowledged', owner);
      const missing = edits.filter((edit) => !holds(lines, edit));
      assert(missing.length === 0, `lost: ${id} of ${owner} was completed without ${shown(missing)}`);
      for (const edit of edits) edit.stage = 'merged';

      if (verdict?.outcome !== 'passed' || merges.length === 0) continue;
      assert(passesInFreshClone(this.folders, merges.at(-1).to), `false pass: ${id} fails in a fresh clone`);
      this.count({ 'passed tasks checked in a clone': 1 });
    }
  }

  /** After shutdown, all that is not applied must be in the result, on a branch, or in a folder that the user was told of. */
  checkKept({ result }, reportedFolders) {
    const { root } = this.folders;
    const branches = git(root, 'for-each-ref', '--format=%(refname)', 'refs/heads/muster').split('\n').filter(Boolean);
    // A saved entry of the stash has its untracked files in a third parent.
    const saved = branches.flatMap((branch) => {
      const [commit, , , untracked] = git(root, 'rev-list', '--parents', '-1', branch).split(' ');
      return untracked ? [commit, untracked] : [commit];
    });
    const places = [...[result.to, ...saved].map((commit) => linesOfCommit(root, commit)), ...reportedFolders];
    const owed = ['acknowledged', 'left', 'merged'].flatMap((stage) => this.#at(stage));
    const missing = owed.filter((edit) => !places.some((lines) => holds(lines, edit)));
    assert(missing.length === 0, `lost: neither merged, saved nor reported: ${shown(missing)}`);
    this.count({ 'saved branches': branches.length });
  }

  #at(stage, member) {
    return this.#edits.filter((edit) => edit.stage === stage && edit.member === (member ?? edit.member));
  }
}
