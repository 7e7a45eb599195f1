// The worker's side of the host: it gives orders, makes their interruptions, and does what a user does afterwards.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dropLeases, startProgram } from '../processes.mjs';
import { ENVIRONMENT } from './project.mjs';

/** What the user presses for each entry in their queue that an interruption can cause. */
const ANSWERS = { paused: 'resume', 'check-problem': 'retry' };
/**
 * The cause is gone by the time the user answers, so one answer should be enough. A step that failed earlier may need
 * another.
 */
const MAX_ANSWERS = 3;
/** This is shorter than a case's own time limit, so that a failure can still list the steps that led to it. */
const ORDER_SECONDS = 120;

/** A host lives for a second or two and mostly starts git, which costs less from a small process. */
const HOST_FLAGS = ['--no-opt', '--single-threaded', '--max-semi-space-size=2'];

function nextFactOf(host) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`stuck: no answer in ${ORDER_SECONDS} s`)), ORDER_SECONDS * 1000);
    host.facts.next().then(({ value }) => (clearTimeout(timer), resolve(value)), reject);
  });
}

export class Window {
  /** What the window showed after the last order. */
  view;
  #host;
  #wasInterrupted = false;

  constructor({ program, folders, disk, count, log }) {
    Object.assign(this, { program, folders, disk, count, log });
  }

  async open(interruption) {
    const { folders } = this;
    const env = { ...ENVIRONMENT, TMPDIR: folders.temporary, GIT_CEILING_DIRECTORIES: folders.worktreeFolder };
    this.#host = startProgram(
      this.program,
      { ...folders, waitFile: this.#waitFile },
      { env, flags: HOST_FLAGS, detached: true },
    );
    return this.#send({ name: 'open' }, interruption);
  }

  /**
   * Gives `{ refusal, wasKilled, wasInterrupted }`, once the team is open and going again. An interruption comes `after` that many
   * moments of one kind. It is a kill, or else it has an `act`. `onKill` runs before each reopening.
   */
  async order(order, interruption, onKill = () => {}) {
    this.#wasInterrupted = false;
    const answer = await this.#send(order, interruption);
    for (let last = answer, next = interruption?.again; !last; next = undefined) {
      onKill();
      dropLeases(this.folders.storage);
      last = await this.open(next);
    }
    this.disk?.free();
    for (let answers = 0; this.#need; answers++) {
      assert(answers < MAX_ANSWERS, `stuck: the user's answer does not help: ${JSON.stringify(this.#need)}`);
      this.count({ 'pauses and check problems': 1 });
      await this.#send({ name: ANSWERS[this.#need.kind] });
    }
    return { refusal: answer?.refusal, wasKilled: !answer, wasInterrupted: this.#wasInterrupted };
  }

  async close() {
    this.#host?.kill();
    await this.#host?.ended;
  }

  get #waitFile() {
    return join(this.folders.storage, '..', 'waiting');
  }

  get #need() {
    return this.view.needs.find(({ kind }) => kind in ANSWERS);
  }

  /** Gives nothing if the host was killed. */
  async #send(order, interruption) {
    const host = this.#host;
    this.log(JSON.stringify(order));
    host.tell(JSON.stringify({ ...order, interruption }));
    for (let fact; (fact = await nextFactOf(host));) {
      if (fact.view) return this.#take(fact);
      this.#note(order, interruption);
      interruption.act();
      rmSync(this.#waitFile);
    }
    const ending = await host.ended;
    assert(ending === 'SIGKILL' && interruption?.isKill, `the host ended by a fault: ${ending}`);
    this.#note(order, interruption);
  }

  #note({ name }, { what, moment, after }) {
    this.#wasInterrupted = true;
    this.log(`  interrupted at ${moment} ${after}: ${what}`);
    const isWriting = moment !== 'git';
    const place = { apply: 'Apply', undo: 'Undo' }[name] ?? 'worktrees';
    this.count({ [what === 'kills' ? `kills ${isWriting ? `while writing in ${place}` : 'in git'}` : what]: 1 });
  }

  #take(answer) {
    const { mail, faults } = answer.view;
    for (const { to, content } of mail.slice(this.view?.mail.length)) this.log(`  mail to ${to}: ${content}`);
    if (answer.refusal) this.log(`  refused: ${answer.refusal}`);
    this.view = answer.view;
    if (this.#need) this.log(`  in the queue: ${JSON.stringify(this.#need)}`);
    assert.deepEqual(faults, [], `an error was logged: ${faults[0]}`);
    return answer;
  }
}
