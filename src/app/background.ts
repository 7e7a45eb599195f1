// Hands a team to a detached process. That process claims the journal while this one still holds the lease, so the
// journal's fence decides when the owner changes, and no third process ever finds the team without an owner.
import { spawn } from 'node:child_process';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { cancelled } from '../engine/live-state';
import { moveMembers, resolveModel } from '../engine/profiles/model-choice';
import type { Team } from '../engine/team';
import { ownProgram } from '../hosts/agent/cli';
import { parseJson } from '../hosts/agent/parse-json';
import { pause } from '../team/budget';
import { finishJob } from '../team/members/jobs';
import { MODEL_HOST, MUSTER, USER } from '../team/model/names';
import { messageOf, Refusal } from '../team/model/refusal';
import type { Member } from '../team/model/state';
import { backgroundCommands, checkCanGoToBackground, isAmong, portableModels } from './background-checks';
import { BACKGROUND_LOG, receipt, type Handover } from './background-handover';
import type { Muster } from './muster';
import { SETTINGS } from './settings';

const LOOK_MS = 100;
const START_MS = 60_000;
const MOVING = 'The team is moving to the background, and is paused until it is there.';

export interface BackgroundOptions {
  /** Interrupts running requests and commands instead of waiting for them. */
  now?: boolean;
  /** Called with what the handover is waiting for, whenever that changes. */
  onWait?: (what: string) => void;
  /** Cancels the wait. The team then continues in this process. */
  signal?: AbortSignal;
}

/** Resolves once the detached process runs the team. If it rejects, the team is as it was. */
export async function continueInBackground(
  muster: Muster,
  team: Team,
  options: BackgroundOptions = {},
): Promise<{ pid: number; log: string }> {
  await checkCanGoToBackground(muster, team);
  const handover = await handoverFor(muster, team);
  const log = join((await muster.open()).folderOf(team.id), BACKGROUND_LOG);
  const wasPaused = team.state.pause !== undefined;
  await team.commit(USER, (change) => pause(change, { cause: 'user', detail: MOVING }));
  const ownPause = wasPaused ? undefined : team.state.pause;
  try {
    if (!options.now) await comeToRest(team, options);
    // This waits for an Apply that is under way, and keeps a new one from starting.
    const pid = await team.withJournal(async () => {
      await checkCanGoToBackground(muster, team);
      await stopBackgroundCommands(team);
      return startDetached(muster, handover, log);
    });
    await team.until(() => false).catch(() => undefined);
    return { pid, log };
  } catch (error) {
    await team
      .commit(USER, (change) => ownPause && ownPause === change.state.pause && change.emit({ type: 'team-resumed' }))
      .catch(team.logError);
    throw error;
  }
}

/** Moves `members` to `model`. The team's default model is replaced too, if only the editor can call it. */
export async function moveToPortableModel(muster: Muster, team: Team, members: Member[], model: string): Promise<void> {
  const [[{ ref }], portable] = await Promise.all([resolveModel(muster.env, model), portableModels(muster)]);
  await moveMembers(team, members, ref);
  await team.commit(USER, (change) => {
    const { name, description, defaultModel, playbook } = change.state;
    if (defaultModel && !isAmong(defaultModel, portable))
      change.emit({ type: 'team-named', name, description, defaultModel: ref, playbook });
  });
}

async function handoverFor(muster: Muster, team: Team): Promise<Handover> {
  const { shared, portable, env } = muster;
  if (!shared)
    throw new Refusal(
      'NOT_ALLOWED',
      'The team cannot run in the background, because this instance of Muster has no storage that other processes can read.',
    );
  const { endpoints, defaultModel } = muster.settings();
  const settings = Object.fromEntries(Object.keys(SETTINGS.shape).map((key) => [key, portable.settings.get(key)]));
  if (defaultModel && !isAmong(defaultModel, await portableModels(muster))) delete settings.defaultModel;
  const keys: Handover['keys'] = {};
  for (const [name, endpoint] of Object.entries(endpoints)) {
    const key = await portable.keyOf(name, endpoint);
    if (key) keys[name] = key;
  }
  const { worktreeFolder } = portable;
  return { team: team.id, folder: env.workspace.root, stateHome: dirname(shared.home), worktreeFolder, settings, keys };
}

/** Lists the work that a pause allows to finish: requests, edits, commands, checks, and the turns of agent CLIs. */
function underWay(team: Team): string[] {
  const members = [...team.state.members.values()].flatMap((member) => {
    const activity = team.activities.of(member);
    const [call] = member.openCalls;
    // Such a call can be left unfinished, because the next process picks it up where it is.
    const canBeLeft = call && (member.profile.host === MODEL_HOST ? !call.started || call.job : call.approval);
    return activity?.status === 'working' && !canBeLeft ? [`${member.name} (${activity.text})`] : [];
  });
  return [...members, ...team.integration.runningCommands()];
}

async function comeToRest(team: Team, { onWait, signal }: BackgroundOptions): Promise<void> {
  for (let told = '', what; (what = underWay(team).join(', ')); told = what) {
    if (what !== told) onWait?.(what);
    await team.env.sleep(LOOK_MS);
    team.closed.throwIfAborted();
    if (signal?.aborted || !team.state.pause) throw cancelled();
  }
}

/**
 * Background commands are servers and watchers. They never end by themselves, and cannot outlive the process that
 * started them.
 */
function stopBackgroundCommands(team: Team): Promise<void> {
  const why = 'It was stopped because the team moved to another process. Start it again if you still need it.';
  return team.commit(MUSTER, (change) => {
    for (const job of backgroundCommands(change.state)) finishJob(change, job, 'killed', why);
  });
}

/**
 * Leaves out the API keys, which child processes would inherit, and the variables that tie a process to this window.
 */
function detachedEnvironment(muster: Muster): NodeJS.ProcessEnv {
  const keyVariables = muster.env.workspace.shell.withheld?.().map((name) => name.toUpperCase()) ?? [];
  const isPassedOn = (name: string): boolean =>
    !name.startsWith('VSCODE_') && !keyVariables.includes(name.toUpperCase());
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassedOn(name)));
}

/** Returns the id of the new process, once it has claimed the team. */
async function startDetached(muster: Muster, handover: Handover, log: string): Promise<number> {
  const { command, args, env } = ownProgram(muster.portable.runtime, 'background');
  const logFile = await open(log, 'a', 0o600);
  const child = spawn(command, args, {
    cwd: handover.folder,
    env: { ...detachedEnvironment(muster), ...env },
    detached: true,
    stdio: ['pipe', 'pipe', logFile.fd],
    windowsHide: true,
  });
  let problem = 'it ended at once';
  child.on('error', (error) => (problem = messageOf(error)));
  // A write error can be ignored, because a process that did not start also sends no receipt.
  child.stdin?.on('error', () => undefined).end(JSON.stringify(handover));
  const tooSlow = setTimeout(() => {
    problem = 'it did not answer within a minute';
    child.kill('SIGKILL');
  }, START_MS);
  const answer = parseJson(receipt, await firstLine(child.stdout));
  clearTimeout(tooSlow);
  await logFile.close();
  child.unref();
  if (answer && answer.problem === undefined && child.pid !== undefined) return child.pid;
  throw new Refusal(
    'HOST_UNAVAILABLE',
    `The background process did not take the team (${answer?.problem ?? problem}), so it stays here. See ${log}.`,
    answer?.internal,
  );
}

/** Reads until the end of the first line, and closes the stream. */
async function firstLine(stream: Readable | null): Promise<string> {
  let read = '';
  for await (const chunk of stream ?? []) if ((read += String(chunk)).includes('\n')) break;
  return read;
}
