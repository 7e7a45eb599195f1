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

/** For the first model session whose provider bills in a way of its own. It may be empty. */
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
    return `${state.name} is led from outside Muster, so this went to its lead as mail. For a team of your own, use /new.`;
  const { host, model } = lead.profile;
  const { budget, permissions } = env.settings();
  const limits = MEASURES.flatMap((measure) => (budget[measure] ? [amountText(measure, budget[measure])] : []));
  const priced = priceNotice(team);
  const unasked = permissions === 'auto' ? ' Commands run without asking: muster.permissions is "auto".' : '';
  const unmetered = host === MODEL_HOST ? '' : ' A turn for which its agent reports no usage counts as one request.';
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
    'Everyone stops, and the team can then only be read.',
    state.result
      ? 'Its worktrees are removed. Work in them that is not merged is saved as branches.'
      : 'Changed files stay as they are.',
    isUnapplied && 'Its change is not applied yet. You can still do that from the archived team.',
  );
  return { text, hasLooseEnds: isUnfinished || isUnapplied };
}

export const deletionWarning = ({ result }: TeamState, branches: string[]): string =>
  sentences(
    'Its members stop, and its mail, tasks, transcripts, reports and worktrees are erased for good.',
    Boolean(result?.files) && 'So is its change, unless you have applied it or created a branch.',
    result?.undo && 'Its last Apply can then not be undone.',
    'Files in the workspace stay as they are.',
    branches.length > 0 && `So do its branches: ${visible(branches.join(', '))}.`,
  );
