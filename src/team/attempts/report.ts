// What became of each attempt, in words: for the goal's report, and for a lead that takes over afterwards.
import { shareText } from '../model/spend';
import { MODEL_HOST } from '../model/names';
import type { Attempt, TeamState } from '../model/state';
import { excerpt, paragraphs } from '../model/text';
import { attemptsOf, chosenAttempt } from './state';

const LINE_LENGTH = 600;

export const ONLY_ONE_PASSED = 'It is the only attempt left, so no judge was needed.';
export const ALL_THE_SAME = 'All the remaining attempts made the same change, so no judge was needed.';

export const fallbackReason = (why: string): string =>
  `The attempts were not compared. ${why} Muster took the smallest change among those with the best check result.`;

export const runsOn = ({ member: { profile } }: Attempt): string =>
  [profile.host !== MODEL_HOST && profile.host, profile.model].filter(Boolean).join(' ');

/** Why it was dropped, or else what the check and the judge have said of it. */
export const verdictOn = ({ task, whyDropped, assessment }: Attempt): string =>
  whyDropped ?? [task.verdict?.summary, assessment && `The judge: ${assessment}`].filter(Boolean).join(' · ');

/**
 * Formats a command or an error as inline code, so that it is not read as Markdown. A code block would not wrap in a
 * narrow view.
 */
const literal = (text: string): string => `\`${excerpt(text, LINE_LENGTH).replaceAll('`', "'")}\``;

function entryOf(attempt: Attempt): string {
  const { task, member, whyDropped, assessment } = attempt;
  const { name, spend } = member;
  const used = [shareText(spend, 'requests'), spend.cost > 0 && shareText(spend, 'cost')].filter(Boolean).join(', ');
  const verdict = whyDropped ?? task.verdict?.summary;
  return [
    `- **${name}** on ${literal(runsOn(attempt))}, ${used}.`,
    assessment && excerpt(assessment, LINE_LENGTH),
    verdict && literal(verdict),
  ]
    .filter(Boolean)
    .join(' ');
}

export function attemptsReport(state: TeamState): string {
  const all = attemptsOf(state);
  const chosen = chosenAttempt(state);
  const list = all.map(entryOf).join('\n');
  if (chosen) {
    const { name } = chosen.member;
    return paragraphs(
      `**Of ${all.length} attempts, ${name} is merged.** ${state.attempts?.choice?.reason ?? ''}`,
      list,
      chosen.task.result ? `**The report of ${name}**\n\n${chosen.task.result}` : undefined,
    );
  }
  return paragraphs(
    `**None of the ${all.length} attempts has a change that passes, so nothing is merged.**`,
    list,
    all.some(({ task }) => task.work) && 'You can still read the change of an attempt, and take it.',
    ...all.map(({ task, member }) => (task.result ? `**The report of ${member.name}**\n\n${task.result}` : undefined)),
  );
}

/** Describes the attempts for the lead's briefing, since the lead took no part in them. */
export function attemptsForLead(state: TeamState): string | undefined {
  if (!state.attempts) return undefined;
  const chosen = chosenAttempt(state);
  const outcome = chosen ? `That of ${chosen.member.name}, ${chosen.task.id}, was chosen.` : 'None was merged.';
  const goal = excerpt(state.goals[0]?.text ?? '', 2000);
  return `Without you, Muster ran separate attempts at the goal "${goal}". ${outcome}`;
}
