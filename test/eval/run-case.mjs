// One case in one mode, on the real engine, in a scratch copy of its repository.
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMuster } from '../../src/app';
import { refuseRequest } from '../../src/app/user-actions/answers';
import { applyChange } from '../../src/app/user-actions/result';
import { isBusy } from '../../src/team/merging/state';
import { pendingUserActions } from '../../src/team/pending-user-actions';
import { checkOut, runIn } from './case.mjs';
import { figuresOf, tokensOf, withMeter } from './meter.mjs';
import { transcriptOf } from './transcript.mjs';

function settingsFor({ setup, check, hosts }, mode, { requests, parallel }) {
  const values = {
    permissions: 'sandbox',
    sandbox: { hosts },
    review: 'off',
    setup,
    check,
    'budget.requests': requests,
    maxRunning: parallel,
    stallTimeout: 3600,
    ...mode.settings,
  };
  return { get: (key) => ({ user: values[key] }) };
}

/** Nobody attends a run, so each request for approval is refused. Gives their ids. */
function refuseApprovals(team) {
  const asked = new Set();
  team.onCommit(() => {
    for (const { id } of team.state.approvals.values()) {
      if (asked.has(id)) continue;
      asked.add(id);
      refuseRequest(team, id, 'Nobody is here to allow that.').catch(team.logError);
    }
  });
  return asked;
}

/**
 * These do not mean that the run is stuck. An approval is about to be refused, and mail that waits for the lead is just
 * the closing text of an agent that works alone.
 */
const NO_OBSTACLES = ['approval', 'lead-mail'];

/** Gives `done`, `time`, or the kind of thing that waits for the user. */
async function endingOf(team, { isOver }, seconds) {
  const { state } = team;
  const obstacle = () => pendingUserActions(state).find(({ kind }) => !NO_OBSTACLES.includes(kind))?.kind;
  const ending = () => (isOver?.(state) ? 'done' : (obstacle() ?? (isBusy(state) ? undefined : 'done')));
  const time = AbortSignal.timeout(seconds * 1000);
  await team.until(() => ending() !== undefined, time).catch((error) => time.aborted || Promise.reject(error));
  if (state.pause?.cause === 'model') throw new Error(state.pause.detail);
  return ending() ?? 'time';
}

function setUp(root, theCase) {
  const { succeeded, output } = runIn(root, theCase, theCase.setup);
  if (!succeeded) throw new Error(`The setup of ${theCase.name} failed:\n${output}`);
}

async function runInFolder(scratch, theCase, mode, options) {
  const [root, storage, worktreeFolder] = ['project', 'storage', 'worktrees'].map((name) => join(scratch, name));
  for (const folder of [root, storage]) mkdirSync(folder);
  checkOut(theCase, root);
  if (mode.isInUsersFolder) setUp(root, theCase);
  const { port, answered } = withMeter(options.models);
  const muster = createMuster({
    folder: root,
    worktreeFolder,
    locateTeams: async () => storage,
    runtime: options.runtime,
    settings: settingsFor(theCase, mode, options),
    models: mode.wrapModels?.(port, theCase) ?? port,
  });
  try {
    const { available, reason, remedy = '' } = await muster.env.sandboxes.availability();
    if (!available) throw new Error(`The eval needs the sandbox. ${reason} ${remedy}`);
    const team = await mode.start(muster, theCase, options);
    const asked = refuseApprovals(team);
    const ending = await endingOf(team, mode, options.seconds);
    const { result, reviews, roster } = team.state;
    const reviewers = reviews.map(({ reviewer }) => reviewer);
    const run = {
      ending,
      ...figuresOf(answered),
      reviewTokens: tokensOf(answered.filter(({ member }) => reviewers.includes(member))),
      teammates: roster.length - 1,
      approvals: asked.size,
      reviews: reviews.map(({ verdict, whyNot }) => verdict ?? { whyNot }),
      transcript: transcriptOf(team.state),
    };
    if (!theCase.hiddenTests) return run;
    if (result?.files) await applyChange(muster, team, result.tip);
    if (!mode.isInUsersFolder) setUp(root, theCase);
    const { succeeded, output } = runIn(root, theCase, theCase.hiddenTests);
    return { ...run, solved: succeeded, transcript: `${run.transcript}\n\n# The hidden tests\n${output}` };
  } finally {
    await muster.close();
  }
}

/** `options` has the `models`, the `runtime`, and the counts of the command line. */
export async function runCase(theCase, mode, options) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'muster-eval-')));
  try {
    return await runInFolder(scratch, theCase, mode, options);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
