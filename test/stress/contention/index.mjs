// A case is eight processes and one team. They take it from each other by force, and from one that is paused past its lease.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEngine } from '../../support/engine.mjs';
import { Ledger } from '../ledger.mjs';
import { startProgram } from '../processes.mjs';

const PROCESSES = 8;
const SCRAMBLES = 10;

export async function run({ random, folders, programs, count }) {
  const founder = await openEngine(folders);
  const { value } = await founder.callTool('team_create', { team_name: 'crew' });
  await founder.teams.close();

  const ledger = new Ledger();
  /** Those who believe that they own the team. */
  const owners = new Set();
  const heard = new EventEmitter().setMaxListeners(0);
  const contenders = Array.from({ length: PROCESSES }, (_, name) =>
    startProgram(programs.contender, { ...folders, name }),
  );
  async function listenTo(contender) {
    for await (const { kind, receipt, digest, whyReadOnly, code } of contender.facts) {
      if (kind === 'acknowledged') ledger.acknowledge(receipt, contender);
      if (kind === 'owns') ledger.digests.push(digest);
      if (kind === 'owns') owners.add(contender);
      if (kind === 'watches') owners.delete(contender);
      if (kind === 'watches') assert.equal(whyReadOnly.kind, 'elsewhere', `damaged: ${JSON.stringify(whyReadOnly)}`);
      if (kind === 'refused') assert.match(code, /^(STORAGE|READ_ONLY|CANCELLED)$/);
      count({ owners: kind === 'owns', 'writes stopped by the fence': code === 'STORAGE' });
      heard.emit('fact', contender, kind);
    }
    assert.equal(await contender.ended, 0, 'a process ended by a fault');
  }
  /** Resolves with the first of `some` to say such a thing from now on. */
  const next = (some, ...kinds) =>
    new Promise((resolve) =>
      heard.on('fact', function listener(contender, kind) {
        if (!some.includes(contender) || !kinds.includes(kind)) return;
        heard.off('fact', listener);
        resolve(contender);
      }),
    );

  /** Several processes take over at the same time, and one of them may be paused in the middle of its claim. */
  async function scramble() {
    const rivals = [...new Set(Array.from({ length: 1 + random.below(4) }, () => random.pick(contenders)))];
    const tried = rivals.map((rival) => next([rival], 'tried'));
    for (const rival of rivals) rival.tell('take over');
    await sleep(random.below(10));
    rivals[0].signal('SIGSTOP');
    await sleep(random.below(50));
    rivals[0].signal('SIGCONT');
    await Promise.all(tried);
    await next(contenders, 'acknowledged');
  }

  /** Nobody is told to take over. The owner wakes, perhaps in the middle of a write, while its successor is writing. */
  async function pauseOwner() {
    const owner = await next(contenders, 'acknowledged');
    await sleep(random.below(10));
    const paused = [owner, random.pick(contenders), random.pick(contenders)];
    for (const contender of paused) contender.signal('SIGSTOP');
    await next(
      contenders.filter((contender) => !paused.includes(contender)),
      'acknowledged',
    );
    for (const contender of paused) contender.signal('SIGCONT');
    if (owners.has(owner)) await next([owner], 'watches');
    count({ 'owners paused past the lease': 1 });
  }

  async function direct() {
    await Promise.all(contenders.map((contender) => next([contender], 'owns', 'watches')));
    await pauseOwner();
    for (let n = 0; n < SCRAMBLES; n++) await scramble();
    for (const contender of contenders) contender.tell('stop');
  }

  await Promise.all([direct(), ...contenders.map(listenTo)]);
  await ledger.audit(join(folders.storage, value.team.id));
  count({ 'notes acknowledged': ledger.receipts.length });
}
