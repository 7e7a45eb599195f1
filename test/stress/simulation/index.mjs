// A case is one whole team on the real engine and real files. Its seed chooses the order of all that happens, and the faults.
import assert from 'node:assert/strict';
import { TeamStore } from '../../../src/engine/storage/store';
import { pendingUserActions } from '../../../src/team/pending-user-actions';
import { checkRest, checkState, plainly } from './invariants.mjs';
import { User } from './user.mjs';
import { World } from './world.mjs';

const MOST_WILD_STEPS = 120;
const MOST_ANSWERS = 50;

/** Each ends the owner's window, and a new one opens. */
const ENDINGS = Object.entries({
  reloads: (world) => world.close(),
  kills: (world) => world.kill(),
  'power cuts': (world) => world.cutPower(),
  takeovers: (world) => world.loseLease(),
});

export async function run(context) {
  const world = new World(context);
  const user = new User(world);
  await world.agenda.finish(world.open().then(() => user.foundTeam()));
  await runWild(world, user);
  await bringToRest(world, user);

  const isFinished = checkRest(world.team.state);
  context.count({ finished: isFinished, 'waiting for the user': !isFinished });
  await answerUntilFinished(world, user);

  const { id, state, env } = world.team;
  await world.close();
  await world.cutPower();
  const stored = await new TeamStore(context.folders.storage, env).read(id, { kind: 'elsewhere' });
  assert.deepEqual(plainly(stored.state), plainly(state), 'the journal does not replay to the live state');
}

/** Models make random calls and fail, the user meddles, and windows and disks fail, also while the team is being opened. */
async function runWild(world, user) {
  const { random, agenda } = world;
  let troubleOdds = 40;
  for (let steps = random.below(MOST_WILD_STEPS); steps > 0; steps--) {
    const isTrouble = random.oneIn(troubleOdds);
    // Faults come in bursts, so that some of them hit the recovery from the previous fault.
    troubleOdds = isTrouble ? 5 : Math.min(troubleOdds + 2, 40);
    if (isTrouble) await makeTrouble(world);
    else if (world.team && (agenda.isEmpty || random.oneIn(8))) void world.watch(user.meddle());
    else await agenda.advance();
    await agenda.settle();
    world.check();
  }
  if (world.team) checkState(world.team.state, world.settings);
}

async function makeTrouble(world) {
  const { random } = world;
  if (random.oneIn(5)) return world.failDisk();
  const [name, end] = random.pick(ENDINGS.filter(([name]) => world.team || name !== 'takeovers'));
  world.count({ [name]: 1 });
  await end(world);
  void world.open();
}

/** The faults stop, and models do their work. The user only reopens a team that has lost its journal. */
async function bringToRest(world, user) {
  const { agenda } = world;
  world.calmDown();
  await agenda.runUntil(() => world.team);
  await world.closeOldWindows();
  await agenda.finish(user.reopen());
  await agenda.runUntil();
  world.check();
  assert(
    [undefined, 'archived'].includes(world.team.whyReadOnly?.kind),
    `damaged: ${JSON.stringify(world.team.whyReadOnly)}`,
  );
  checkState(world.team.state, world.settings);
}

/** Muster must show the user the real obstacle, so answering what it shows has to lead to a finished team. */
async function answerUntilFinished(world, user) {
  const { state } = world.team;
  for (let answers = 0; !checkRest(state); answers++) {
    const [need] = pendingUserActions(state);
    assert(answers < MOST_ANSWERS, `stuck: the user is asked again and again (${need.kind})`);
    world.count({ 'needs answered': 1 });
    await world.agenda.finish(user.answer(need));
    await world.agenda.runUntil();
    world.check();
    checkState(state, world.settings);
  }
}
