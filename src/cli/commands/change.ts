// `muster diff`, `apply`, `undo` and `branch`.
import * as result from '../../app/user-actions/result';
import { takeOver } from '../../app/user-actions/storage';
import type { Team } from '../../engine/team';
import { ConflictingEdits } from '../../engine/integration/result/apply';
import { count, oneLine } from '../../presentation/plain';
import { changeId, powerText } from '../../presentation/powerful-files';
import { isBusy } from '../../team/merging/state';
import { Refusal } from '../../team/model/refusal';
import { isActive } from '../../team/model/state';
import { INSIDE_TEAM } from '../../workspace/command';
import { confirm, Dismissed, hasTerminal } from '../prompts';
import { chosenTeam, commandFor, type Session } from '../session';
import { changeOf } from '../summary';

/** An open window holds every team of its folder, so one that is not at work is taken from there. */
export async function teamToChange(session: Session): Promise<Team> {
  const team = await chosenTeam(session);
  const { state, restriction } = team;
  if (restriction?.kind === 'elsewhere' && isActive(state) && isBusy(state)) {
    throw new Refusal(
      'BLOCKED',
      `${state.name} is at work in another process. "${commandFor(session, team, 'log --follow')}" waits for it.`,
    );
  }
  return restriction?.kind === 'archived' ? team : takeOver(session.muster, team);
}

const howToConfirm = (session: Session, team: Team, tip: string): string =>
  `"${commandFor(session, team, `apply --confirm ${changeId(tip)}`)}" applies this change and no later one.`;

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

/** `--yes` does not do for these files: it could be given before the change exists. */
async function confirmPower(session: Session, team: Team, { tip, changes }: result.ApplyPreview): Promise<void> {
  const { confirm: named } = session.options;
  const { name } = team.state;
  const diff = `"${commandFor(session, team, 'diff')}"`;
  if (named !== undefined) {
    if (named.trim() === changeId(tip)) return;
    throw new Refusal(
      'BLOCKED',
      `Nothing was changed. The change of ${name} is not "${oneLine(named)}". Read it again with ${diff}.`,
    );
  }
  const power = powerText(changes);
  if (!power) return;
  if (!hasTerminal())
    throw new Dismissed(`Nothing was changed. ${power}\n${diff} shows it, and ${howToConfirm(session, team, tip)}`);
  await confirm(power, `Apply the change of ${name} with these files?`);
}

export async function applyTeam(session: Session, team: Team): Promise<void> {
  const { muster, options, output } = session;
  const { name } = team.state;
  const preview = await result.previewApply(muster, team);
  const { tip, doubts } = preview;
  await confirmPower(session, team, preview);
  if (doubts.length > 0 && !options.yes) await confirm(doubts.join(' '), `Apply the change of ${name} as it is?`);
  const files = await result.applyChange(muster, team, tip).catch((error: unknown) => {
    if (!(error instanceof ConflictingEdits)) throw error;
    const resolve = team.whyReadOnly
      ? ''
      : `"${commandFor(session, team, 'resume')} --catch-up" has the team resolve it, and `;
    throw new Refusal(
      error.code,
      `${error.message} ${resolve}"${commandFor(session, team, 'branch')}" puts the change on a branch.`,
    );
  });
  const text =
    files > 0
      ? `Applied the change of ${oneLine(name)} to ${count(files, 'file')}. "${commandFor(session, team, 'undo')}" takes it back.`
      : `You have the change of ${oneLine(name)} already, so no file was written.`;
  output.print({ json: { type: 'applied', team: team.id, files }, text });
}

export async function apply(session: Session): Promise<undefined> {
  await applyTeam(session, await teamToChange(session));
}

export async function undo(session: Session): Promise<undefined> {
  const team = await teamToChange(session);
  const files = await result.undoApply(team);
  const text = `Took the change of ${oneLine(team.state.name)} back out of ${count(files, 'file')}. You can apply it again.`;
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
