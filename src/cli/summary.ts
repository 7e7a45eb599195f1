// A team as the command sums it up: the last thing that `run` prints, and the head of `status`.
import type { Team } from '../engine/team';
import type { FileChange } from '../git/commits';
import { count, oneLine } from '../presentation/plain';
import { powerText } from '../presentation/powerful-files';
import type { Question } from '../presentation/questions';
import { budgetParts } from '../presentation/spending';
import { flagsOf, standingOf, type Standing } from '../presentation/standing';
import { isApplied, teamSummary } from '../presentation/team-summary';
import { hasNoWinner } from '../team/attempts/state';
import { indented, remarksText, reviewRemarks } from '../team/merging/remarks';
import { isFailure } from '../team/merging/state';
import { paragraphs } from '../team/model/text';
import { reviewSentence } from '../team/review/notices';
import { reviewStanding } from '../team/review/standing';
import { quoted, type JsonLine } from './output';
import { inCommandTerms } from './terms';

const MAX_LISTED_FILES = 30;
const FAILURE_LINES = 20;

const STANDINGS: Record<Standing, string> = {
  running: 'is running',
  waiting: 'waits for you',
  paused: 'is paused',
  failed: 'has failed',
  done: 'is done',
  stopped: 'is shut down',
};

export const changeOf = ({ path, oldPath, isDeleted }: FileChange): string =>
  isDeleted ? 'deleted' : oldPath === undefined ? 'added' : oldPath === path ? 'modified' : 'renamed';

export const questionText = ({ sentence, quote, choices = [] }: Question): string =>
  inCommandTerms(oneLine(sentence, 2000)) +
  (quote ? `\n${quoted([quote, ...choices.map((choice) => `- ${choice}`)].join('\n'))}` : '');

export const summaryJson = (team: Team, files: FileChange[]): Omit<JsonLine, 'type'> =>
  teamSummary(team, files, inCommandTerms);

export const headline = (team: Team): string =>
  `${oneLine(team.state.name)} (${team.id}) ${STANDINGS[standingOf(team)]}. It has used ${budgetParts(team).join(', ')}.`;

export function filesText(team: Team, files: FileChange[]): string | undefined {
  const { isolation, goals, finalCheck } = team.state;
  if (isolation === 'shared') return 'The team works in your own folder, so its changes are there already.';
  if (hasNoWinner(team.state)) return undefined;
  const unchanged = finalCheck.verdict ? 'No file was changed.' : 'No file was changed, so nothing was checked.';
  if (files.length === 0) return goals.at(-1)?.report === undefined ? undefined : unchanged;
  const lines = files.slice(0, MAX_LISTED_FILES).map((file) => `${changeOf(file).padEnd(9)}${oneLine(file.path, 500)}`);
  if (files.length > MAX_LISTED_FILES) lines.push(`and ${files.length - MAX_LISTED_FILES} more`);
  const where = isApplied(team, files) ? 'and applied' : 'and not applied yet';
  const listed = `${count(files.length, 'file')} changed, ${where}:\n${quoted(lines.join('\n'))}`;
  return paragraphs(listed, !isApplied(team, files) && powerText(files));
}

export function verdictText({ state }: Team): string | undefined {
  const { verdict, isDue } = state.finalCheck;
  if (!verdict || isDue) return undefined;
  const ending = isFailure(verdict) && verdict.output?.trimEnd().split('\n').slice(-FAILURE_LINES).join('\n');
  const review = reviewStanding(state);
  return paragraphs(
    oneLine(verdict.summary, 2000) + (ending ? `\n${quoted(ending)}` : ''),
    remarksText({ flags: flagsOf(state), oldFailures: verdict.oldFailures }),
    review && paragraphs(oneLine(reviewSentence(review), 2000), indented(reviewRemarks(review))),
  );
}
