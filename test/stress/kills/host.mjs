// A process that runs a team, writes to its members, and reports what Muster has confirmed. It is killed on every run
// but the last.
import { setTimeout as sleep } from 'node:timers/promises';
import { realDisk } from '../../../src/journal/disk';
import { openEngine } from '../../support/engine.mjs';
import { sendNote } from '../ledger.mjs';
import { givenOptions, say } from '../processes.mjs';
import { forgetfulDisk } from './forgetful-disk.mjs';
import { scripts, TEAMMATES } from './scripts.mjs';

const { root, storage, script, life, isLast, isForgetful } = givenOptions();

async function main() {
  say({ kind: 'opening' });
  const settings = { permissions: 'auto', resume: 'always', budget: { requests: 100_000 } };
  const disk = isForgetful ? forgetfulDisk : realDisk;
  const engine = await openEngine({ root, storage, settings, script: scripts[script], disk });
  const team = engine.teams.current?.state.goals.length ? engine.teams.current : await engine.goal('work');
  const { state } = team;
  const isMet = () => state.goals[0].report !== undefined;
  team.onCommit(() => say({ kind: 'commit', team: team.id, isMet: isMet() }));

  async function send(label, options) {
    const { receipt, error } = await sendNote(engine, `${life} ${label}`, options);
    if (error || engine.faults.length > 0) throw new AggregateError([error, ...engine.faults]);
    say({ kind: 'acknowledged', receipt });
  }
  await team.until(() => state.roster.length > TEAMMATES.length);
  for (let n = 0; !(isLast && isMet()); n++) {
    await send(n, { recipient: TEAMMATES[n % TEAMMATES.length] });
    await sleep(5);
  }
  for (const recipient of TEAMMATES) await send(recipient, { recipient, delivery: 'wakeup' });
  await team.until(() => state.working.size === 0);
  await engine.teams.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults);
}

void main();
