// A case is one team, whose process is killed again and again and then left to meet its goal.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openEngine } from '../../support/engine.mjs';
import { isNote, Ledger } from '../ledger.mjs';
import { dropLeases, startProgram } from '../processes.mjs';
import { callsOf, mailOf } from '../transcripts.mjs';
import { peerOf, ROUNDS, TEAMMATES } from './scripts.mjs';

const KILLS = 20;

export async function run({ seed, random, folders, programs, count }) {
  const ledger = new Ledger();
  let latest;
  for (let life = 0; life <= KILLS; life++) {
    const isLast = life === KILLS;
    const host = startProgram(programs.host, { ...folders, script: 'busy', life, isLast, isForgetful: seed % 2 === 1 });
    // One process in five is killed while it opens the journal.
    let factsLeft = random.oneIn(5) ? 1 : 2 + random.below(40);
    const delayMs = random.below(factsLeft === 1 ? 30 : 5);
    for await (const fact of host.facts) {
      if (fact.kind === 'acknowledged') ledger.acknowledge(fact.receipt);
      if (fact.kind === 'commit') latest = fact;
      if (--factsLeft === 0 && !isLast) setTimeout(host.kill, delayMs);
    }
    assert.equal(await host.ended, isLast ? 0 : 'SIGKILL', `life ${life} ended by a fault`);
    dropLeases(folders.storage);
    const ending = latest && (await ledger.audit(join(folders.storage, latest.team)));
    if (!isLast)
      count({ kills: 1, 'kills before the goal was met': !latest?.isMet, 'torn tails': ending?.kind === 'torn' });
  }
  count({ 'notes acknowledged': ledger.receipts.length });

  const engine = await openEngine(folders);
  const [{ state }, ...others] = engine.teams.all();
  await engine.teams.close();
  assert.deepEqual([others, engine.requests, engine.faults], [[], [], []], 'one team is stored, and it is at rest');
  assert.deepEqual(
    state.goals.map(({ text, attachments, report }) => ({ text, attachments, report })),
    [{ text: 'work', attachments: [], report: '# Report' }],
  );
  assert.deepEqual(
    [...state.tasks.values()].map(({ status }) => status),
    Array(3).fill('completed'),
  );
  assert.deepEqual(
    callsOf(state.roster[0]).map(({ failed }) => failed),
    Array(4).fill(false),
  );
  for (const name of TEAMMATES) {
    checkMail(state, name);
    count({ 'commands cut off': checkEffects(state.members.get(name), folders.root, engine.read) });
  }
}

const marksOf = (name) => Array.from({ length: ROUNDS }, (_, step) => `${name}-${step}`);

function checkMail({ members, messages }, name) {
  const stored = messages.filter((message) => isNote(message) && message.to === name);
  assert.deepEqual(mailOf(members.get(name)).filter(isNote), stored, `lost: ${name} was not given all its notes`);
  const toPeer = mailOf(members.get(peerOf(name))).filter(({ from }) => from === name);
  assert.deepEqual(
    toPeer.map(({ content }) => content),
    marksOf(name),
    `doubled or lost: the mail from ${name}`,
  );
}

/** Each command and write happened once if its result says so, and otherwise at most once. Gives how many commands were cut. */
function checkEffects(member, root, read) {
  const log = read('log').split('\n');
  const calls = callsOf(member);
  for (const [step, mark] of marksOf(member.name).entries()) {
    const [command, , write] = calls.slice(step * 3);
    assert(log.filter((line) => line === `began ${mark}`).length <= 1, `doubled: the command ${mark} ran again`);
    if (!command.isUnknown) assert.deepEqual([command.output, log.includes(`ended ${mark}`)], ['[exit code 0]', true]);
    if (!write.isUnknown || existsSync(join(root, 'out', mark))) assert.equal(read(`out/${mark}`), mark.repeat(1000));
  }
  return calls.filter(({ name, isUnknown }) => name === 'run_command' && isUnknown).length;
}
