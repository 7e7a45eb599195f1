// Two windows use a team, one after the other. A case is one fault: at each step of the disk, or after each byte.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openEngine } from '../../support/engine.mjs';
import { Ledger, sendNote } from '../ledger.mjs';
import { diskError, Drive } from './drive.mjs';

/** Each step gets this many cases of each kind, which differ in what is lost. */
const TRIES = 10;

/** `fault.strike` runs before each step of the disk, and may throw. Gives how many steps and bytes were used. */
async function useTeam({ folders, random, count }, fault) {
  const drive = new Drive(folders.storage);
  const ledger = new Ledger();
  const used = { steps: 0, bytes: 0 };
  let id;

  async function work(window, batches, before) {
    let hasFailed = false;
    const disk = drive.port((_step, bytes) => {
      try {
        before(bytes);
      } catch (error) {
        hasFailed = true;
        throw error;
      }
    });
    const engine = await openEngine({ ...folders, disk });
    if (!engine.teams.current) await engine.callTool('team_create', { team_name: 'crew' });
    for (const [batch, size] of batches.entries()) {
      const mustRefuse = hasFailed;
      const notes = Array.from({ length: size }, (_, n) => sendNote(engine, `${window} ${batch} ${n}`));
      for (const { receipt, error } of await Promise.all(notes)) {
        assert(!(receipt && mustRefuse), 'a call was acknowledged after the disk had failed');
        assert(receipt || (hasFailed && /^(STORAGE|NO_TEAM)$/.test(error.code)), `refused: ${error?.message}`);
        count({ 'notes acknowledged': Boolean(receipt), 'calls refused': !receipt });
        if (!receipt) continue;
        ledger.acknowledge(receipt);
        id ??= engine.teams.current.id;
      }
    }
    await engine.teams.close();
    assert.deepEqual(engine.faults, []);
  }

  function faulty(bytes) {
    used.steps++;
    used.bytes += bytes;
    fault.strike(used, bytes, random);
  }
  await work('first', [1, 2], faulty);
  await work('second', [2, 1], faulty);
  if (fault.endsInPowerCut) drive.cutPower(random);
  if (id) await ledger.audit(join(folders.storage, id));

  await work('healthy', [1], () => {});
  drive.cutPower(random);
  assert.deepEqual(await ledger.audit(join(folders.storage, id)), { kind: 'clean' });
  return used;
}

const failedStep = (step, attempt) => ({
  name: 'failed steps',
  endsInPowerCut: attempt % 2 === 1,
  strike(used, bytes, random) {
    if (used.steps === step) throw diskError('EIO', random.below(bytes + 1));
  },
});

const powerCut = (step) => ({
  name: 'power cuts',
  endsInPowerCut: true,
  strike(used) {
    if (used.steps >= step) throw diskError('EIO');
  },
});

const fullDisk = (room) => ({
  name: 'full disks',
  strike(used, bytes) {
    if (bytes > 0 && used.bytes > room) throw diskError('ENOSPC', room - (used.bytes - bytes));
  },
});

export async function listCases(context) {
  const { steps, bytes } = await useTeam({ ...context, count() {} }, { strike() {}, endsInPowerCut: true });
  const atEachStep = (fault) => Array.from({ length: steps * TRIES }, (_, n) => fault(1 + Math.floor(n / TRIES), n));
  const faults = [
    ...atEachStep(powerCut),
    ...atEachStep(failedStep),
    ...Array.from({ length: bytes }, (_, room) => fullDisk(room)),
  ];
  return faults.map((fault) => async (context) => {
    await useTeam(context, fault);
    context.count({ [fault.name]: 1 });
  });
}
