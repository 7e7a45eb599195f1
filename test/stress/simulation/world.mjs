// One team, the windows that run it one after another, and every fault that can happen to them.
import { join } from 'node:path';
import { openEngine } from '../../support/engine.mjs';
import { Ledger } from '../ledger.mjs';
import { dropLeases } from '../processes.mjs';
import { diskError, Drive } from '../storage/drive.mjs';
import { Agenda } from './agenda.mjs';
import { simulatedModels } from './model.mjs';

export class World {
  ledger = new Ledger();
  /** What each member's model was last shown. */
  prompts = new Map();
  /** While this holds, models fail and make random calls. */
  isWild = true;
  teamId;
  /** The newest is the one that the user sits at. Any other has stalled past its lease, and does not know it yet. */
  #windows = [];
  #failures = [];

  constructor({ random, folders, count }) {
    Object.assign(this, { random, folders, count });
    this.agenda = new Agenda(random);
    this.drive = new Drive(folders.storage);
    this.failureOdds = random.pick([2, 8, 30]);
    this.settings = {
      permissions: random.pick(['ask', 'edit']),
      resume: random.pick(['ask', 'always', 'always']),
      planApprover: random.pick(['user', 'lead']),
      budget: { requests: random.pick([10, 500, 500]) },
      maxRunning: random.pick([1, 2, 4]),
      maxExchanges: random.pick([1, 5]),
    };
  }

  /** Undefined while the window is opening. */
  get engine() {
    return this.#windows.at(-1).engine;
  }

  get team() {
    return this.engine?.teams.get(this.teamId);
  }

  /** For work that nobody awaits: if it throws, so does the next `check`. */
  watch(work) {
    work.catch((error) => this.#failures.push(error));
    return work;
  }

  check() {
    const [failure] = [...this.#failures, ...this.#windows.flatMap(({ engine }) => engine?.faults ?? [])];
    if (failure) throw failure;
  }

  audit() {
    return this.ledger.audit(join(this.folders.storage, this.teamId));
  }

  /** Resolves when the window is open, which needs the agenda to advance. */
  open() {
    const { agenda, random, settings } = this;
    const window = { isDead: false, willFail: false };
    const disk = this.drive.port(async (_step, bytes) => {
      await agenda.turn();
      if (window.isDead) throw diskError('EIO');
      if (!window.willFail) return;
      window.willFail = false;
      this.count({ 'disk failures': 1 });
      throw diskError(random.pick(['EIO', 'ENOSPC']), random.below(bytes + 1));
    });
    const port = simulatedModels(this, () => window.muster.teams.all()[0].state);
    const listen = (muster) => (window.muster = muster).onChange((change) => this.#hear(change));
    const options = { ...this.folders, settings, disk, port, now: () => agenda.now, sleep: agenda.sleep, listen };
    window.opened = openEngine(options).then(async (engine) => {
      if (this.teamId) await engine.teams.find(this.teamId);
      return (window.engine = engine);
    });
    this.#windows.push(window);
    return this.watch(window.opened);
  }

  /** Listeners are told only about durable events, so all mail that they hear of counts as confirmed. */
  #hear({ team, events = [] }) {
    for (const event of events) if (event.type === 'message-sent') this.ledger.acknowledge(event.message, team);
  }

  async #close(windows) {
    await this.agenda.finish(Promise.all(windows.map(async ({ opened }) => (await opened).teams.close())));
    this.check();
    this.#windows = this.#windows.filter((window) => !windows.includes(window));
  }

  close() {
    return this.#close([...this.#windows]);
  }

  closeOldWindows() {
    return this.#close(this.#windows.slice(0, -1));
  }

  /**
   * After this, the windows write nothing more to the disk. They are closed only to free their resources in this
   * process.
   */
  kill() {
    for (const window of this.#windows) window.isDead = true;
    return this.close();
  }

  async cutPower() {
    await this.kill();
    this.drive.cutPower(this.random);
    await this.audit();
  }

  /** As if the owner had stalled past its lease. It goes on working until the fence stops it. */
  async loseLease() {
    await this.closeOldWindows();
    dropLeases(this.folders.storage);
  }

  failDisk() {
    this.#windows.at(-1).willFail = true;
  }

  calmDown() {
    this.isWild = false;
    for (const window of this.#windows) window.willFail = false;
  }
}
