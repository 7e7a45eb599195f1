// A window that writes notes whenever it owns the team. Its orders come on stdin.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEngine } from '../../support/engine.mjs';
import { digestOf, sendNote } from '../ledger.mjs';
import { givenOptions, say } from '../processes.mjs';

const { root, storage, name } = givenOptions();

async function main() {
  const engine = await openEngine({ root, storage });
  const { teams, faults } = engine;
  const { id } = teams.current;
  let isStopped = false;
  let sent = 0;

  async function writeWhileOwner(team) {
    say({ kind: 'owns', digest: digestOf(team.state.messages) });
    while (!isStopped && !team.whyReadOnly) {
      const { receipt, error } = await sendNote(engine, `${name} ${sent++}`);
      say(error ? { kind: 'refused', code: error.code } : { kind: 'acknowledged', receipt });
      await sleep(5);
    }
  }

  const seen = new WeakSet();
  function look() {
    const team = teams.get(id);
    if (isStopped || seen.has(team)) return;
    seen.add(team);
    if (team.whyReadOnly) say({ kind: 'watches', whyReadOnly: team.whyReadOnly });
    else void writeWhileOwner(team);
  }
  teams.onChange(look);
  look();

  for await (const order of createInterface({ input: process.stdin })) {
    if (order === 'stop') break;
    await teams.reopen(id, { force: true });
    say({ kind: 'tried' });
  }
  isStopped = true;
  process.stdin.destroy();
  await teams.close();
  if (faults.length > 0) throw new AggregateError(faults);
}

void main();
