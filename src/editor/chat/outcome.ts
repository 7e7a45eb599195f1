// How a chat reply ends: the files changed, the check's result, and what the user can do with them.
import type * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { isFailure } from '../../team/merging/state';
import type { CommandId } from '../../presentation/command-ids';
import { sentenceInMarkdown } from '../../presentation/plain';
import { filesMarkdown, remarksMarkdown } from '../../presentation/results';
import { budgetParts } from '../../presentation/spending';

const CHANGE_BUTTONS: [title: string, command: CommandId][] = [
  ['Review Changes', 'muster.reviewChanges'],
  ['Apply to Workspace', 'muster.applyChanges'],
  ['Create Branch…', 'muster.createBranch'],
  ['Open Terminal in Result', 'muster.openResultTerminal'],
  ['Discard…', 'muster.discardChanges'],
];

const REPORT_BUTTONS: typeof CHANGE_BUTTONS = [
  ['Open Report', 'muster.openReport'],
  ['Save Report…', 'muster.saveReport'],
];

/** For a team at rest. `goal` is the number of the goal that it has finished, if it has. */
export async function showOutcome(
  team: Team,
  stream: vscode.ChatResponseStream,
  goal: number | undefined,
): Promise<void> {
  const { result, finalCheck } = team.state;
  const hasChange = result !== undefined && result.files > 0;
  const change = result?.tip;
  if (goal === undefined && !hasChange) return;
  stream.markdown('\n\n---\n\n');
  if (goal !== undefined)
    stream.markdown(`Finished, with ${budgetParts(team).join(', ')}. The team stays for your next goal.\n\n`);
  if (hasChange) stream.markdown(filesMarkdown((await team.integration.review.diff()).changes));
  // A failure has been shown already, with its own buttons.
  if (finalCheck.verdict && !isFailure(finalCheck.verdict) && (hasChange || !result)) {
    stream.markdown(sentenceInMarkdown(finalCheck.verdict.summary));
  }
  if (hasChange) stream.markdown(`\n\n${remarksMarkdown(finalCheck.verdict)}\n\n`);
  for (const [title, command] of hasChange ? CHANGE_BUTTONS : REPORT_BUTTONS) {
    stream.button({ title, command, arguments: [{ team: team.id, goal, change }] });
  }
}
