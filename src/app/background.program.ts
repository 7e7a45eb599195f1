// The detached process. It runs one team until the work is done or the team is taken over, and logs to standard error.
import { json } from 'node:stream/consumers';
import { createMuster, type Muster } from '.';
import { diagnose } from '../engine/failures';
import { waitingItems } from '../engine/integration/checks/waiting-items';
import { explain, refusalFor } from '../engine/storage/access';
import type { Team } from '../engine/team';
import { oneLine } from '../presentation/plain';
import { hasWorkLeft } from '../team/goals';
import { finishJob } from '../team/members/jobs';
import { USER } from '../team/model/names';
import { backgroundCommands } from './background-checks';
import { handover, type Handover, type Receipt } from './background-handover';
import { commandSurroundings } from './surroundings';

const write = (level: string) => (message: string | Error) =>
  console.error(
    new Date().toISOString(),
    level,
    message instanceof Error ? (message.stack ?? message.message) : message,
  );
const log = { info: write('info'), warn: write('warning'), error: write('error') };

const answer = (receipt: Receipt): void => void process.stdout.write(`${JSON.stringify(receipt)}\n`);

const musterFor = ({ folder, stateHome, worktreeFolder, settings, keys }: Handover): Muster =>
  createMuster({
    ...commandSurroundings(folder, { XDG_STATE_HOME: stateHome }),
    runner: 'background',
    worktreeFolder,
    runtime: { dist: __dirname, node: process.execPath },
    settings: { get: (key) => settings[key] ?? {} },
    keyOf: (name) => Promise.resolve(keys[name]),
    log,
  });

async function claim(muster: Muster, id: string): Promise<Team> {
  const team = await (await muster.open()).reopen(id, { force: true });
  if (team.restriction) throw refusalFor(team.restriction);
  // Any other pause has a cause that resuming would not remove.
  const { cause } = team.state.pause ?? {};
  if (cause === 'user' || cause === 'restart')
    await team.commit(USER, (change) => change.emit({ type: 'team-resumed' }));
  return team;
}

function logWaiting(team: Team): void {
  const told = new Set<string>();
  team.onCommit(() => {
    const items = waitingItems(team.state, team.dialogs(), 'background');
    for (const { id, text } of items) if (!told.has(id)) log.info(`Waiting for you. ${oneLine(text)}`);
    told.clear();
    for (const { id } of items) told.add(id);
  });
}

/** Runs the team, and returns the reason why the process should end. */
async function run(team: Team): Promise<string> {
  const { state } = team;
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stop.abort());
  try {
    await team.until(() => state.archived || !hasWorkLeft(state), stop.signal);
    if (state.archived) await team.integration.cleared;
    // The jobs are ended in their owners' names, so that no member is woken by a notice about it.
    for (const job of backgroundCommands(state))
      await team.commit(job.owner, (change) => finishJob(change, job, 'killed', 'The goal is done.'));
    return 'The work is done.';
  } catch (error) {
    if (stop.signal.aborted) return 'It was told to stop.';
    if (team.restriction?.kind === 'elsewhere') return 'The team has been taken over.';
    return team.restriction ? explain(team.restriction) : diagnose(error, log).cause;
  }
}

async function main(): Promise<void> {
  const given = handover.parse(await json(process.stdin));
  const muster = musterFor(given);
  try {
    const team = await claim(muster, given.team);
    log.info(`Process ${process.pid} runs ${oneLine(team.state.name)}.`);
    answer({});
    logWaiting(team);
    log.info(`Process ${process.pid} ends. ${await run(team)}`);
  } finally {
    await muster.close();
  }
}

// The parent process may have exited before the receipt is written.
process.stdout.on('error', () => undefined);
// Keeps the process alive while the team waits for the user, which leases and file watchers do not do.
setInterval(() => undefined, 3_600_000);

const uncaught = new Promise<never>((_, reject) => process.on('uncaughtException', reject));

Promise.race([main(), uncaught]).then(
  () => process.exit(0),
  (error: unknown) => {
    const { cause: problem, internal } = diagnose(error, log);
    log.error(problem);
    process.stdout.write(`${JSON.stringify({ problem, internal } satisfies Receipt)}\n`, () => process.exit(1));
  },
);
