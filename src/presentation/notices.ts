// What the user is told before a goal starts, and before a team ends.
import type { Team } from '../engine/team';
import { billingNote } from '../models/copilot';
import { isBusy } from '../team/merging/state';
import { MODEL_HOST } from '../team/model/names';
import { isGone, isHosted, leadOf, type TeamState } from '../team/model/state';
import { amountText, MEASURES } from '../team/model/spend';
import { attemptsNotice } from './attempts';
import { visible } from './plain';
import { placeText } from './results';
import { priceNotice } from './spending';

/** The billing note of the first live model session whose provider has one, or an empty string. */
export const billingNoteOf = ({ roster }: TeamState): string =>
  roster
    .filter((member) => !isGone(member) && member.profile.host === MODEL_HOST)
    .map(({ profile }) => billingNote(profile.model))
    .find(Boolean) ?? '';

/** Said before the first request of every goal. `folders` names the folders of a workspace that has several. */
export function costNotice(team: Team, [first, ...others]: string[] = []): string {
  const { state, env } = team;
  const lead = leadOf(state);
  if (!isHosted(lead))
    return `${state.name} is led from outside Muster, so your text was sent to its lead as a message. To start a team of your own, use /new.`;
  const { host, model } = lead.profile;
  const { budget, permissions } = env.settings();
  const limits = MEASURES.flatMap((measure) => (budget[measure] ? [amountText(measure, budget[measure])] : []));
  const priced = priceNotice(team);
  const unasked = permissions === 'auto' ? ' Commands run without asking: muster.permissions is "auto".' : '';
  const unmetered =
    host === MODEL_HOST ? '' : ' If its agent reports no usage for a turn, that turn counts as one request.';
  const unseen = first && others.length > 0 ? ` It sees only the first folder, ${first}.` : '';
  return (
    `${attemptsNotice(state) ?? `The lead runs on ${model ?? env.hosts.get(host)?.title ?? host}.`} The team pauses after ` +
    `${limits.join(' or ')} for this goal, and each request may be billed.${billingNoteOf(state)}${unmetered}${priced && ` ${priced}`}${unasked} ` +
    `${placeText(state)}${unseen}`
  );
}

const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(' ');

/** `hasLooseEnds` means that there is unfinished work, or a change that is not applied. */
export function shutdownWarning(state: TeamState): { text: string; hasLooseEnds: boolean } {
  const isUnfinished = isBusy(state) || state.openTasks.size > 0;
  const isUnapplied = Boolean(state.result?.files);
  const text = sentences(
    isUnfinished && 'Its work is not finished.',
    'All members stop, and the team becomes read-only.',
    state.result
      ? 'Its worktrees are removed. Any work in them that has not been merged is saved on branches.'
      : 'Changed files stay as they are.',
    isUnapplied && 'Its change is not applied yet. You can still do that from the archived team.',
  );
  return { text, hasLooseEnds: isUnfinished || isUnapplied };
}

export const deletionWarning = ({ result }: TeamState, branches: string[]): string =>
  sentences(
    'Its members stop, and its mail, tasks, transcripts, reports and worktrees are erased for good.',
    Boolean(result?.files) && 'Its change is erased too, unless you have applied it or created a branch.',
    result?.undo && 'You will no longer be able to undo its last Apply.',
    'Files in the workspace stay as they are.',
    branches.length > 0 && `Its branches are kept: ${visible(branches.join(', '))}.`,
  );
