// `muster diff`, `apply`, `undo` and `branch`.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as result from '../../app/user-actions/result';
import { takeOver } from '../../app/user-actions/storage';
import type { Team } from '../../engine/team';
import { ConflictingEdits } from '../../engine/integration/result/apply';
import { appliedText } from '../../presentation/applied';
import { count, oneLine } from '../../presentation/plain';
import { changeId, powerText } from '../../presentation/powerful-files';
import { isBusy, isFailure } from '../../team/merging/state';
import { Refusal } from '../../team/model/refusal';
import { isActive } from '../../team/model/state';
import { INSIDE_TEAM } from '../../workspace/command';
import { isInside } from '../../workspace/paths';
import { attendToHosts } from '../attend';
import { UsageError } from '../exit-codes';
import { useGoalOptions } from '../goal-options';
import { quoted } from '../output';
import { confirm, Dismissed, hasTerminal } from '../prompts';
import { chosenTeam, commandFor, shellWord, type Session } from '../session';
import { changeOf } from '../summary';

/** An open editor window owns every team of its folder, so the command takes over a team that is not working. */
export async function teamToChange(session: Session): Promise<Team> {
  const team = await chosenTeam(session);
  const { state, restriction } = team;
  if (restriction?.kind === 'elsewhere' && isActive(state) && isBusy(state)) {
    throw new Refusal(
      'BLOCKED',
      `${state.name} is working in another process. To wait for it, run "${commandFor(session, team, 'log --follow')}".`,
    );
  }
  return restriction?.kind === 'archived' ? team : takeOver(session.muster, team);
}

function howToConfirm(session: Session, team: Team, tip: string, paths: string[] = []): string {
  const command = [commandFor(session, team, `apply --confirm ${changeId(tip)}`), ...paths.map(shellWord)].join(' ');
  return `"${command}" applies ${paths.length > 0 ? 'these files of ' : ''}this change and no later one.`;
}

export async function diff(session: Session): Promise<undefined> {
  const { muster, options, output } = session;
  const team = await chosenTeam(session);
  const { changes, to, patch } = await result.readChange(team, options.attempt);
  const files = changes.map((file) => ({
    path: file.path,
    oldPath: file.oldPath,
    change: changeOf(file),
    power: file.power,
  }));
  const json = {
    type: 'diff',
    team: team.id,
    change: changeId(to),
    files,
    patch: options.nameOnly ? undefined : patch.toString(),
  };
  if (changes.length === 0) output.notice(`${oneLine(team.state.name)} has changed no file.`);
  if (options.nameOnly) output.print({ json, text: files.map(({ path }) => oneLine(path, 4096)).join('\n') });
  else output.printPatch(json, patch);
  const power = team.state.result?.files ? powerText(changes) : undefined;
  if (power && !output.isJson) output.warn(`${power}\n${howToConfirm(session, team, to)}`);
  if (options.attempt !== undefined) return;
  if (team.state.result?.files && process.env[INSIDE_TEAM] === undefined) await result.noteReviewed(muster, team, to);
}

/**
 * `--yes` is not enough for files that can run programs or change permissions, because it can be given before the
 * change exists.
 */
async function confirmPower(
  session: Session,
  team: Team,
  { tip, changes }: result.ApplyPreview,
  paths: string[],
): Promise<void> {
  const { confirm: named } = session.options;
  const { name } = team.state;
  const diff = `"${commandFor(session, team, 'diff')}"`;
  if (named !== undefined) {
    if (named.trim() === changeId(tip)) return;
    throw new Refusal(
      'BLOCKED',
      `Nothing was changed. The current change of "${name}" does not have the id "${oneLine(named)}". Read it again with ${diff}.`,
    );
  }
  const power = powerText(changes);
  if (!power) return;
  if (!hasTerminal())
    throw new Dismissed(
      `Nothing was changed. ${power}\n${diff} shows it, and ${howToConfirm(session, team, tip, paths)}`,
    );
  await confirm(power, `Apply the change of "${name}" with these files?`);
}

/**
 * Each path names a file or a folder. It is tried relative to the current folder, and then to the repository's root,
 * which is how `muster diff` prints it.
 */
async function filesAt(session: Session, team: Team, paths: string[]): Promise<string[]> {
  team.integration.review.unapplied();
  const [{ folder, changes }, here] = await Promise.all([team.integration.review.diff(), realpath('.')]);
  const filesIn = (place: string): string[] =>
    changes
      .filter(({ path, oldPath = path }) => [path, oldPath].some((name) => isInside(place, resolve(folder, name))))
      .map(({ path }) => path);
  return paths.flatMap((path) => {
    const found = path && [here, folder].map((from) => filesIn(resolve(from, path))).find(({ length }) => length > 0);
    if (found) return found;
    const list = commandFor(session, team, 'diff --name-only');
    throw new UsageError(`Nothing was changed. The change has no file at "${oneLine(path)}". "${list}" lists them.`);
  });
}

async function previewOf(session: Session, team: Team, chosen: string[] | undefined): Promise<result.ApplyPreview> {
  if (!chosen) return result.previewApply(session.muster, team);
  await useGoalOptions(session, team);
  session.output.notice('Checking the chosen files without the rest of the change.');
  return attendToHosts(session, team, result.previewApply(session.muster, team, undefined, chosen));
}

export async function applyTeam(session: Session, team: Team, paths: string[] = []): Promise<void> {
  const { muster, options, output } = session;
  const { name } = team.state;
  const chosen = paths.length > 0 ? await filesAt(session, team, paths) : undefined;
  const preview = await previewOf(session, team, chosen);
  const { tip, doubts, verdict } = preview;
  if (verdict?.output && isFailure(verdict)) output.warn(quoted(verdict.output));
  await confirmPower(session, team, preview, paths);
  if (doubts.length > 0 && !options.yes) await confirm(doubts.join(' '), `Apply the change of "${name}" as it is?`);
  const files = await result.applyChange(muster, team, tip, chosen).catch((error: unknown) => {
    if (!(error instanceof ConflictingEdits)) throw error;
    const catchUp = team.whyReadOnly
      ? ''
      : `"${commandFor(session, team, 'resume')} --catch-up" has the team resolve it, and `;
    throw new Refusal(
      error.code,
      `${error.message} ${catchUp}"${commandFor(session, team, 'branch')}" puts the change on a branch.`,
    );
  });
  const undo = files > 0 ? ` "${commandFor(session, team, 'undo')}" takes it back.` : '';
  const part = verdict && { outcome: verdict.outcome, left: team.state.result?.files };
  const text = appliedText(team.state, files, verdict) + undo;
  output.print({ json: { type: 'applied', team: team.id, files, ...part }, text });
}

export async function apply(session: Session, paths: string[]): Promise<undefined> {
  await applyTeam(session, await teamToChange(session), paths);
}

export async function undo(session: Session): Promise<undefined> {
  const team = await teamToChange(session);
  const files = await result.undoApply(team);
  const text = `Took the change of "${oneLine(team.state.name)}" back out of ${count(files, 'file')}. You can apply it again.`;
  session.output.print({ json: { type: 'undone', team: team.id, files }, text });
}

export async function branchTeam({ output }: Session, team: Team, wanted: string | undefined): Promise<string> {
  const name = wanted?.trim() ?? (await result.suggestBranch(team));
  await result.createBranch(team, name);
  output.print({ json: { type: 'branched', team: team.id, branch: name }, text: `Created the branch ${name}.` });
  return name;
}

export async function branch(session: Session, [name]: string[]): Promise<undefined> {
  const team = await chosenTeam(session);
  await branchTeam(session, team.restriction?.kind === 'unclaimed' ? await takeOver(session.muster, team) : team, name);
}
