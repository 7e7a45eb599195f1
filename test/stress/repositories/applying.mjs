// Apply and Undo, judged by the user's files: before, straight after a kill, and when the team is open again.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { filesOf } from '../../support/repository.mjs';
import { changeBetween, difference, EXECUTABLE, lineOf, linesOfFile, linesOfFiles, pathOf } from './lines.mjs';

const CONFLICT = /Your own edits conflict with the change/;

/** What a write may leave in each file: its lines as they were, or those with the whole of `change`. */
class ExpectedFiles {
  /** The lines that the user has written since the write began. */
  edits = [];

  constructor(before, change) {
    Object.assign(this, { before, change });
    this.paths = [...new Set([...Object.keys(before), ...change.added.map(pathOf)])];
  }

  /** The paths whose files are `old` and those that are `new`. A file that the change leaves alone is in neither. */
  sort(files) {
    const sorted = { old: [], new: [] };
    for (const path of this.paths) {
      const inFile = (lines) => lines.filter((line) => pathOf(line) === path);
      const old = [...linesOfFile(path, this.before[path]), ...inFile(this.edits)];
      const kept = old.filter((line) => !this.change.removed.includes(line));
      const changed = [...new Set([...kept, ...inFile(this.change.added)])];
      const found = linesOfFile(path, files[path]).sort();
      const [isOld, isNew] = [old, changed].map((lines) => isDeepStrictEqual(found, lines.sort()));
      assert(isOld || isNew, `user's file: ${path} is ${files[path] ? 'neither wholly old nor wholly new' : 'gone'}`);
      if (isOld !== isNew) sorted[isOld ? 'old' : 'new'].push(path);
      this.#checkMode(path, files[path]);
    }
    return sorted;
  }

  #checkMode(path, file) {
    const [was, is] = [this.before[path], file].map((one) => one?.split(' ', 1)[0]);
    const isMeant = [...this.change.added, ...this.change.removed].includes(lineOf(path, EXECUTABLE));
    assert(!was || !is || was === is || isMeant, `user's file: the mode of ${path} went from ${was} to ${is}`);
  }
}

export class Applying {
  /** What the last Apply changed in the user's files. */
  #applied;

  constructor({ window, user, record, random, count, drawInterruption }) {
    Object.assign(this, { window, user, record, random, count, drawInterruption });
  }

  async apply() {
    const { window, user, record } = this;
    const reviewed = changeBetween(user.folders.root, window.view.result);
    record.checkAuthors(reviewed, 'the change under review');
    const { change, refusal } = await this.#write('apply', reviewed);
    if (change) this.#applied = change;
    if (change) record.noteApplied(linesOfFiles(user.files));
    if (CONFLICT.test(refusal)) await window.order({ name: 'catchUp' });
  }

  async undo() {
    const { added, removed } = this.#applied;
    const { change } = await this.#write('undo', { added: removed, removed: added });
    if (change) this.record.noteUndone(change);
  }

  /** Gives the `change` that was made to the files, if the window says that it is done. */
  async #write(name, wanted) {
    const { window, user, random } = this;
    const { root } = user.folders;
    const { mail, result } = window.view;
    const expected = new ExpectedFiles(user.files, wanted);
    function edit() {
      const { path, text } = user.editDocument();
      expected.edits.push(lineOf(path, text));
    }

    let wasHalfWritten = false;
    const meanwhile = random.pick([edit, edit, () => user.collectGarbage()]);
    const { refusal, wasKilled, wasInterrupted } = await window.order(
      { name },
      this.drawInterruption(name, meanwhile),
      () => {
        const sorted = expected.sort(filesOf(root));
        wasHalfWritten ||= sorted.old.length > 0 && sorted.new.length > 0;
        if (random.oneIn(3)) edit();
      },
    );

    const files = filesOf(root);
    const sorted = expected.sort(files);
    const isDone = window.view.result.from !== result.from;
    // A file that the user has edited meanwhile stays as it is, whether the write finishes or is rolled back.
    const astray = sorted[isDone ? 'old' : 'new'].filter((path) => !expected.edits.map(pathOf).includes(path));
    assert(astray.length === 0, `half written: ${name} shows as ${isDone ? 'done' : 'not done'}, but not ${astray}`);
    assert(wasKilled || isDone === !refusal, `half written: ${name} answered ${refusal}, and shows the opposite`);
    assert(isDone || wasInterrupted || CONFLICT.test(refusal), `stuck: ${name} was refused: ${refusal}`);
    const leftovers = Object.keys(files).filter((path) => !expected.paths.includes(path));
    assert(leftovers.length === 0, `user's file: ${name} left ${leftovers}`);
    const isTold = window.view.mail.slice(mail.length).some(({ to }) => to === 'user');
    assert(isTold || !wasHalfWritten, `half written: the user was not told how the cut ${name} ended`);

    const change = difference(new Set([...linesOfFiles(user.files), ...expected.edits]), linesOfFiles(files));
    user.files = files;
    this.count({ [name === 'apply' ? 'Applies' : 'Undos']: isDone, 'half-written folders recovered': wasHalfWritten });
    return { change: isDone ? change : undefined, refusal };
  }
}
