// A team's outcome as data, for a program or an agent.
import type { Team } from '../engine/team';
import type { FileChange } from '../git/commits';
import { reviewView } from '../team/review/view';
import { attemptViews } from './attempts';
import { powerful } from './powerful-files';
import { flagsOf, openQuestions, standingOf, type Standing } from './standing';

/** The files that are not applied yet or, if there are none, the files of the last Apply. */
export const changedFiles = async ({ state, integration }: Team): Promise<FileChange[]> =>
  state.result ? (await integration.review.diff()).changes : [];

export const isApplied = ({ state: { result } }: Team, files: FileChange[]): boolean =>
  files.length > 0 && !result?.files;

/** `reword` is applied to the sentence of each pending question. */
export function teamSummary(
  team: Team,
  files: FileChange[],
  reword = (sentence: string): string => sentence,
): { status: Standing } & Record<string, unknown> {
  const { id, name, finalCheck, goals, budget } = team.state;
  const { requests, tokens, cost, estimated, unpriced, unmetered } = budget.used;
  return {
    team: id,
    name,
    status: standingOf(team),
    outcome: finalCheck.verdict?.outcome ?? null,
    summary: finalCheck.verdict?.summary ?? null,
    flags: flagsOf(team.state),
    review: reviewView(team.state) ?? null,
    files: files.map(({ path }) => path),
    powerful: powerful(files).map(({ path }) => path),
    applied: isApplied(team, files),
    spend: { requests, tokens, cost, estimated, unpriced, unmetered },
    waiting: openQuestions(team).map(({ kind, from, sentence, quote, choices }) => ({
      kind: kind.split(' ')[0],
      from,
      text: reword(sentence),
      quote,
      choices,
    })),
    attempts: team.state.attempts && attemptViews(team.state),
    report: goals.at(-1)?.report ?? null,
  };
}
