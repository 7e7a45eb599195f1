// What a reviewer is told: the user's words, the check's output and the diff. No report, mail or note of a member is in it.
import type { Verdict } from '../../../team/merging/events';
import { remarksText } from '../../../team/merging/remarks';
import { MUSTER, USER } from '../../../team/model/names';
import type { Task, TeamState } from '../../../team/model/state';
import { paragraphs } from '../../../team/model/text';
import { findingsList } from '../../../team/review/notices';
import { blockingIn, latestReview } from '../../../team/review/standing';

const REQUEST_LENGTH = 40_000;
const OUTPUT_LENGTH = 1500;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}\n[Cut here.]` : text;

/** No line of a diff can close this fence, since every such line has a prefix. */
const fenced = (text: string): string => `~~~~\n${text}\n~~~~`;

/**
 * Everything that the user has asked for since the first goal whose work is still in the change. Their later messages
 * are included, because those may alter a goal.
 */
export function usersWords({ goals, messages }: TeamState): string {
  const covered = goals.slice(
    Math.max(
      0,
      goals.findLastIndex(({ addsToChange }) => !addsToChange),
    ),
  );
  const since = covered.find(({ reviewFrom }) => reviewFrom !== undefined)?.reviewFrom;
  const mail = messages.slice(since).filter(({ from }) => from === USER);
  const [first, ...later] = new Set([...covered.map(({ text }) => text), ...mail.map(({ content }) => content)]);
  const attached = covered.flatMap(({ attachments }) => attachments);
  const words = paragraphs(first, ...later.map((text) => `The developer added:\n${text}`));
  const files = attached.map(({ name, content }) => `The developer attached ${name}:\n${content}`);
  return paragraphs(cut(words, REQUEST_LENGTH), cut(paragraphs(...files), REQUEST_LENGTH / 2));
}

function requestOf(state: TeamState, task: Task | undefined): string {
  // A task that Muster created holds work that a member did directly for the goal, so the goal is its request.
  if (!task || task.createdBy === MUSTER) return paragraphs('## What was asked for', usersWords(state));
  return paragraphs(
    "## The team's goal, as background. Other tasks do the rest of it",
    usersWords(state),
    '## What was asked for in this change',
    cut(paragraphs(task.subject, task.description !== task.subject && task.description), REQUEST_LENGTH),
  );
}

export function reviewMaterial(
  state: TeamState,
  task: Task | undefined,
  check: Verdict | undefined,
  diff: string,
): string {
  const last = latestReview(state, task?.id);
  const earlier = last?.goal === state.goals.length ? blockingIn(last.verdict?.findings) : [];
  return paragraphs(
    requestOf(state, task),
    '## The check',
    check?.summary ?? 'None was run.',
    check?.output && fenced(check.output.slice(-OUTPUT_LENGTH).toWellFormed()),
    remarksText(check),
    earlier.length > 0 &&
      paragraphs('## Findings on an earlier version. Report again only those that still hold', findingsList(earlier)),
    '## The diff',
    'Added lines have their numbers. `git diff HEAD~1 -- <path>` shows any part that is left out.',
    fenced(diff),
  );
}
