// The user, who goes on working, and who knows exactly how their files, their git and the folder outside should be.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesOf, git } from '../../support/repository.mjs';
import { DOCUMENTS, shell } from './project.mjs';

/** A switch is refused where it would overwrite uncommitted work. */
const GIT_COMMANDS = [
  'git commit -qam mine --allow-empty',
  'git add -A; git commit -qm mine --allow-empty',
  'git add large.txt',
  'git switch -q other || true',
  'git switch -q main || true',
  'git switch -qC topic',
];
const COLLECT_GARBAGE = 'git gc -q --prune=now';

export const differingPaths = (before, after) =>
  Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);

export class User {
  /** Their folder as they left it, or as the last Apply or Undo did. */
  files;
  #gitState;
  #outside;
  #edits = 0;

  constructor({ folders, random, log }) {
    Object.assign(this, { folders, random, log });
    this.files = filesOf(folders.root);
    this.#gitState = this.#readGitState();
    this.#outside = filesOf(folders.outside);
  }

  /** Any one thing that a user does. */
  work() {
    const { random } = this;
    this.checkFiles();
    random.weighted([
      [3, () => this.editDocument()],
      [1, () => this.#run(`echo mine > ${random.pick(['docs', 'obsolete', '.'])}/mine-${++this.#edits} || true`)],
      [3, () => this.#run(random.pick(GIT_COMMANDS))],
      [2, () => this.collectGarbage()],
    ])();
    this.files = filesOf(this.folders.root);
  }

  /** Gives the path and the new line, and leaves `files` to the caller. It may come in the middle of an Apply. */
  editDocument() {
    const [path, text] = [this.random.pick(DOCUMENTS), `user-edit-${++this.#edits}`];
    const heading = this.random.oneIn(6) ? '# all\n' : '# user\n';
    const file = join(this.folders.root, path);
    this.log(`the user writes ${text} in ${path}`);
    assert(existsSync(file), `user's file: ${path} is gone`);
    writeFileSync(file, readFileSync(file, 'utf8').replace(heading, `${heading}${text}\n`));
    return { path, text };
  }

  collectGarbage() {
    this.#run(COLLECT_GARBAGE);
  }

  checkFiles() {
    const changed = differingPaths(this.files, filesOf(this.folders.root));
    assert(changed.length === 0, `user's file: changed with no Apply: ${changed}`);
    this.checkOutside();
  }

  checkOutside() {
    const changed = differingPaths(this.#outside, filesOf(this.folders.outside));
    assert(changed.length === 0, `outside: changed in the folder that the link leads to: ${changed}`);
  }

  checkGit() {
    const changed = differingPaths(this.#gitState, this.#readGitState());
    assert(changed.length === 0, `outside: changed in the user's git: ${changed}`);
  }

  #run(script) {
    this.checkGit();
    this.log(`the user runs ${script}`);
    shell(this.folders.root, script);
    this.#gitState = this.#readGitState();
  }

  #readGitState() {
    const { root } = this.folders;
    const read = (name) => existsSync(join(root, '.git', name)) && readFileSync(join(root, '.git', name), 'latin1');
    const refs = git(root, 'for-each-ref').split('\n');
    return {
      config: read('config'),
      head: read('HEAD'),
      index: read('index'),
      stash: read('logs/refs/stash'),
      hooks: JSON.stringify(filesOf(join(root, '.git/hooks'))),
      refs: refs.filter((ref) => !/\trefs\/(heads\/)?muster\//.test(ref)).join('\n'),
    };
  }
}
